import { signal } from '@preact/signals';
import type { ComponentChildren } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { findExplanation } from './explanations.js';

const openTermName = signal<string>();

interface TermProps {
  /** A warning's code, or a key of `terms`. */
  name: string;
  /** Renders nothing, instead of plain text, if there is no such entry. */
  isOptional?: boolean;
  children: ComponentChildren;
}

/** Links to an explanation, which opens over the current view. */
export function Term({ name, isOptional, children }: TermProps) {
  const explanation = findExplanation(name);
  if (!explanation) return isOptional ? null : children;
  const open = (event: MouseEvent) => {
    event.preventDefault();
    openTermName.value = name;
  };
  return (
    <a class="term" href={`#glossary-${name}`} title={`Explain: ${explanation.title}`} onClick={open}>
      {children}
    </a>
  );
}

export function ExplanationDialog() {
  const dialog = useRef<HTMLDialogElement>(null);
  const explanation = findExplanation(openTermName.value ?? '');
  useEffect(() => {
    if (explanation) dialog.current?.showModal();
  }, [explanation]);
  const clearTerm = () => {
    openTermName.value = undefined;
  };
  return (
    <dialog ref={dialog} aria-label={explanation?.title} onClose={clearTerm}>
      {explanation && (
        <div class="stack">
          <h2>{explanation.title}</h2>
          <p>{explanation.text}</p>
          <div class="actions">
            <button type="button" onClick={() => dialog.current?.close()}>
              Close
            </button>
          </div>
        </div>
      )}
    </dialog>
  );
}
