/** The three questions of somebody who has been paged. */
import type { VNode } from 'preact';
import type { Finding, SubjectView } from '../views.ts';
import { Age, Command, Prose } from './parts.tsx';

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

export function Verdict({ verdict, events, hints }: SubjectView): VNode {
  const { severity, problems, work, needsYou } = verdict;
  // In an outage, the other problems follow from it or can wait.
  const pressing = severity === 'down' ? problems.slice(0, 1) : problems;
  const advice = [...new Set(pressing.flatMap((problem) => problem.advice ?? []))];
  const [latest] =
    problems.length > 0 ? events.filter(({ reason }) => !problems.some((one) => one.reason === reason)) : [];
  const idle =
    problems.length === 0 ? 'Nothing: there is no work left.' : 'Waiting, and it goes on by itself once it can.';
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
        {work ? <Said finding={work} /> : <p>{idle}</p>}
        {latest && (
          <p class="dim">
            <Age of={latest.at} />: {latest.message}
          </p>
        )}
      </section>
      <section aria-label="Whether to step in" class={needsYou ? 'down' : problems.length > 0 ? 'degraded' : 'well'}>
        <h2>Whether to step in</h2>
        <p>
          {needsYou ? (
            <b class="call">Yes.</b>
          ) : problems.length > 0 ? (
            'Not yet: this often mends itself. If it lasts:'
          ) : (
            'No.'
          )}
        </p>
        {advice.map((text) => (
          <p key={text}>
            <Prose text={`${text}.`} />
          </p>
        ))}
        {hints.map(({ title, command }) => (
          <p key={command}>
            {title}: <Command text={command} />
          </p>
        ))}
      </section>
    </div>
  );
}
