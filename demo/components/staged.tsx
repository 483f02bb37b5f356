import { type ComponentChildren, toChildArray } from 'preact';
import { useEffect, useState } from 'preact/hooks';

/** Mounts one more child in each frame, so that the first render of many cards is not one long task. */
export function Staged({ children }: { children: ComponentChildren }) {
  const items = toChildArray(children);
  const [mountedCount, setMountedCount] = useState(1);
  const isComplete = mountedCount >= items.length;
  useEffect(() => setMountedCount(isComplete ? Infinity : mountedCount + 1), [mountedCount]);
  return (
    <>
      {items.slice(0, mountedCount)}
      {!isComplete && <div class="pending" hidden />}
    </>
  );
}
