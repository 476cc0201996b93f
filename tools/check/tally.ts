import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('../..', import.meta.url));

interface VitestReport {
  testResults: { assertionResults: { fullName: string; status: string; failureMessages: string[] | null }[] }[];
}

/** A CI server may keep only the end of the output, so the summary repeats where each test failed, and why. */
const gistOf = (messages: string[] | null): string[] =>
  (messages?.[0]?.split('\n') ?? []).slice(0, 4).map((line) => line.trim().slice(0, 300));

/** Runs checks and counts them: one for each tool, and one for each test. */
export class Tally {
  isInterrupted = false;
  #passed = 0;
  readonly #failures: string[] = [];

  constructor() {
    // The children get Ctrl-C too. This process stays to take the lab down.
    process.on('SIGINT', () => (this.isInterrupted = true));
  }

  fail(what: string): void {
    this.#failures.push(what);
  }

  async command(name: string, argv: string[]): Promise<void> {
    if (await this.#run(name, argv)) this.#passed++;
    else this.fail(name);
  }

  async vitest(project: string): Promise<void> {
    const directory = mkdtempSync(join(tmpdir(), 'baton-check-'));
    const file = join(directory, 'report.json');
    const reporters = [
      `--reporter=${project === 'unit' ? 'default' : 'verbose'}`,
      '--reporter=json',
      `--outputFile=${file}`,
    ];
    const succeeded = await this.#run(`${project} tests`, ['vitest', 'run', `--project=${project}`, ...reporters]);
    const report = existsSync(file) ? (JSON.parse(readFileSync(file, 'utf8')) as VitestReport) : undefined;
    rmSync(directory, { recursive: true });

    const tests = report?.testResults.flatMap(({ assertionResults }) => assertionResults) ?? [];
    const failed = tests.filter(
      ({ status }) => status === 'failed' || (status !== 'passed' && process.env.CI === 'true'),
    );
    this.#passed += tests.filter(({ status }) => status === 'passed').length;
    for (const { fullName, failureMessages } of failed)
      this.fail([fullName, ...gistOf(failureMessages)].join('\n    '));
    if (!succeeded && failed.length === 0) this.fail(`the ${project} tests, outside any one test`);
  }

  /** Prints the summary, and gives the exit code. */
  report(): number {
    if (this.isInterrupted) this.fail('the run, which was interrupted');
    for (const failure of this.#failures) console.log(`Failed: ${failure}`);
    console.log(`${this.#passed} passed, ${this.#failures.length} failed`);
    return this.#failures.length > 0 ? 1 : 0;
  }

  async #run(name: string, [program = '', ...args]: string[]): Promise<boolean> {
    if (this.isInterrupted) return false;
    console.log(`\n== ${name}`);
    const child = spawn(join(root, 'node_modules', '.bin', program), args, { cwd: root, stdio: 'inherit' });
    await once(child, 'close');
    return child.exitCode === 0;
  }
}
