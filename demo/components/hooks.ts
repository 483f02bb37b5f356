import { createContext, type RefObject } from 'preact';
import { useContext, useEffect, useMemo, useRef, useState } from 'preact/hooks';
import { formatError } from './messages.js';

export interface AsyncValue<Value> {
  value?: Value;
  error?: string;
}

/** Computes a quick, unsaved value from `dependencies`. It is empty while pending, and never that of earlier dependencies. */
export function useAsyncValue<Value>(
  compute: () => Promise<Value> | Value,
  dependencies: unknown[],
): AsyncValue<Value> {
  const [, forceRender] = useState<object>();
  return useMemo(() => {
    const state: AsyncValue<Value> = {};
    Promise.resolve()
      .then(compute)
      .then(
        (value) => Object.assign(state, { value }),
        (error) => Object.assign(state, { error: formatError(error) }),
      )
      .then(() => forceRender({}));
    return state;
  }, dependencies);
}

/** Returns a ref for an element, and the element's width once it is laid out. */
export function useWidth(): [RefObject<HTMLDivElement | null>, number] {
  const element = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  useEffect(() => {
    const observer = new ResizeObserver(([entry]) => setWidth(Math.floor(entry?.contentRect.width ?? 0)));
    if (element.current) observer.observe(element.current);
    return () => observer.disconnect();
  }, []);
  return [element, width];
}

/** `true` while components render into the report, where they start no job and show everything at a fixed size. */
export const ReportContext = createContext(false);

export const useIsReport = () => useContext(ReportContext);
