import type { Warning } from 'cladence';
import type { ComponentChildren } from 'preact';
import { Term } from '../help/term.js';
import { formatMessage, insertLabels, type QuantityLabels } from './messages.js';

interface CardProps {
  title: string;
  /** Follows the title, to name what the card is about. */
  subject?: string | undefined;
  /** Buttons beside the title. */
  actions?: ComponentChildren;
  children?: ComponentChildren;
}

export function Card({ title, subject, actions, children }: CardProps) {
  return (
    <section class="card" aria-label={title}>
      <header>
        <h2>
          {title}
          {subject && <span class="quiet">: {subject}</span>}
        </h2>
        <div class="actions">{actions}</div>
      </header>
      {children}
    </section>
  );
}

interface DownloadProps {
  format: string;
  /** What is downloaded, for the button's accessible name. */
  subject: string;
  onClick(): void;
}

export function DownloadButton({ format, subject, onClick }: DownloadProps) {
  return (
    <button type="button" class="small save" aria-label={`${format}: ${subject}`} onClick={onClick}>
      {format}
    </button>
  );
}

/** Each warning links to the explanation of its code. */
export function Warnings({ warnings, labels = {} }: { warnings: readonly Warning[]; labels?: QuantityLabels }) {
  const codes = new Map(warnings.map(({ message, code }) => [message, code]));
  if (codes.size === 0) return null;
  return (
    <ul class="warnings" aria-label="Warnings">
      {[...codes].map(([message, code]) => (
        <li key={message}>
          {insertLabels(formatMessage(message), labels)}{' '}
          <Term name={code} isOptional>
            Explain
          </Term>
        </li>
      ))}
    </ul>
  );
}

/** `term` names an entry of the glossary. */
export type Fact = [name: string, value: string, term?: string];

/** Named values. `tiles` sets them large, side by side. */
export function Facts({ facts, tiles }: { facts: Fact[]; tiles?: boolean }) {
  return (
    <dl class={tiles ? 'tiles' : 'facts'}>
      {facts.map(([name, value, term]) => (
        <div key={name}>
          <dt>{term ? <Term name={term}>{name}</Term> : name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

/** Stands in for the result of an automatic run that is pending, was cancelled or failed. */
export function RunButton({
  label,
  state,
}: {
  label: string;
  state: { run: unknown; isPending: boolean; start(): void };
}) {
  if (state.run) return null;
  return (
    <div class="actions">
      <button type="button" class="small" aria-busy={state.isPending} onClick={state.start}>
        {label}
      </button>
    </div>
  );
}
