import type { Operation, OperationSpec, VerbName } from '../../../src/api/operation.ts';
import { hasEnded, operations } from '../../../src/api/operation.ts';
import type { Stage } from './stage.ts';

/** The Operations that users make in one namespace. */
export class Requests {
  readonly #stage: Stage;
  readonly #namespace: string;
  readonly #target: OperationSpec['target'];
  #count = 0;

  constructor(stage: Stage, namespace: string, target: OperationSpec['target']) {
    this.#stage = stage;
    this.#namespace = namespace;
    this.#target = target;
  }

  get open(): Operation[] {
    return this.#stage.api.list(operations).filter((operation) => !hasEnded(operation));
  }

  isOpen(verb: VerbName): boolean {
    return this.open.some(({ spec }) => spec[verb]);
  }

  named(name: string): Operation | undefined {
    return this.#stage.api.get(operations, { name, namespace: this.#namespace });
  }

  /** Gives its name. Names run backwards, so that no order by name passes for the order of creation. */
  submit(spec: Partial<OperationSpec>, prefix = 'op'): string {
    const { apiVersion, kind } = operations;
    const metadata = { name: `${prefix}-${99 - this.#count++}`, namespace: this.#namespace };
    this.#stage.api.create(operations, { apiVersion, kind, metadata, spec: { target: this.#target, ...spec } });
    this.#stage.note('user', `creates ${metadata.name} ${JSON.stringify(spec)}`);
    return metadata.name;
  }

  cancel(name: string): void {
    const operation = this.named(name);
    if (!operation) return;
    this.#stage.note('user', `cancels ${name}`);
    this.#stage.api.patch(operations, operation.metadata, { spec: { cancel: true } });
  }

  remove(name: string): void {
    const operation = this.named(name);
    if (!operation) return;
    this.#stage.note('user', `deletes ${name}`);
    this.#stage.api.remove(operations, operation.metadata);
  }
}
