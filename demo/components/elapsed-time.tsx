import { useEffect, useState } from 'preact/hooks';

/** The time since it was mounted, from 1 s on. It shows activity where progress is too slow to see. */
export function ElapsedTime() {
  const [seconds, setSeconds] = useState(0);
  useEffect(() => {
    const startTime = performance.now();
    const timer = setInterval(() => setSeconds(Math.round((performance.now() - startTime) / 1000)), 1000);
    return () => clearInterval(timer);
  }, []);
  return (
    <span class="elapsed quiet" aria-hidden="true">
      {seconds > 0 && `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`}
    </span>
  );
}
