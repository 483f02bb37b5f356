const maxTaskMs = 10;
let lastYieldTime = 0;

/**
 * Ends the current task, so that the browser can paint and handle input during a long computation.
 * It posts a message, because a hidden tab runs timers as rarely as once a minute.
 */
export function yieldToEventLoop(): Promise<unknown> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = resolve;
    port2.postMessage(undefined);
  }).finally(() => port1.close());
}

/** Whether `maxTaskMs` has passed since `yieldPeriodically` last yielded. */
export const isYieldDue = () => performance.now() - lastYieldTime >= maxTaskMs;

/** Yields at most once every `maxTaskMs`, so that it is cheap to call often. */
export async function yieldPeriodically(): Promise<void> {
  if (!isYieldDue()) return;
  await yieldToEventLoop();
  lastYieldTime = performance.now();
}
