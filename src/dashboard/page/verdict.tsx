/** The three questions of somebody who has been paged. */
import type { VNode } from 'preact';
import { useContext } from 'preact/hooks';
import type { Finding, SubjectView } from '../views.ts';
import { describe } from './chart.tsx';
import { Age, Command, Now, Prose } from './parts.tsx';

function Said({ finding: { reason, message, since } }: { finding: Finding }): VNode {
  return (
    <p>
      <b>{reason}</b>{' '}
      {since && (
        <span class="dim">
          for <Age of={since} suffix="" />
        </span>
      )}
      <br />
      {message}
    </p>
  );
}

function idleness({ problems, needsYou }: SubjectView['verdict']): string {
  if (needsYou) return 'Waiting until the cause is gone.';
  return problems.length > 0 ? 'Waiting for the members named to be back.' : 'Nothing: there is no work left.';
}

export function Verdict({ verdict, timeline, hints }: SubjectView): VNode {
  const { severity, problems, work, needsYou } = verdict;
  // In an outage, the other problems follow from it or can wait.
  const pressing = (severity === 'down' ? problems.slice(0, 1) : problems).filter((problem) => problem.needsYou);
  const advice = [...new Set(pressing.flatMap((problem) => problem.advice ?? []))];
  const latest = timeline.changes.findLast(({ kind }) => kind !== 'start');
  const now = useContext(Now);
  const isRecent = latest && now - latest.at < 3_600_000;
  return (
    <div class="verdict">
      <section aria-label="What is wrong" class={problems.length > 0 ? severity : 'well'}>
        <h2>What is wrong</h2>
        {problems.map((finding) => (
          <Said key={finding.message} finding={finding} />
        ))}
        {problems.length === 0 && <p>Nothing.</p>}
      </section>
      <section aria-label="What Baton is doing" class={work ? 'busy' : 'stopped'}>
        <h2>What Baton is doing</h2>
        {work ? <Said finding={work} /> : <p>{idleness(verdict)}</p>}
        {isRecent && <p class="dim">{describe(latest)}.</p>}
      </section>
      <section aria-label="Whether to step in" class={needsYou ? 'down' : problems.length > 0 ? 'degraded' : 'well'}>
        <h2>Whether to step in</h2>
        <p>
          {needsYou ? <b class="call">Yes.</b> : problems.length > 0 ? 'Not yet: this usually mends itself.' : 'No.'}
        </p>
        {advice.map((text) => (
          <p key={text}>
            <Prose text={`${text}.`} />
          </p>
        ))}
        {(needsYou ? hints : []).map(({ title, command }) => (
          <p key={command}>
            {title}: <Command text={command} />
          </p>
        ))}
      </section>
    </div>
  );
}
