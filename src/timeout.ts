const tick = 1000;

/** `setTimeout` that does not count the time for which the machine sleeps, as a Mac's does. Gives the way to cancel it. */
export function afterAwake(ms: number, task: () => void): () => void {
  let timer: NodeJS.Timeout;
  function wait(left: number): void {
    const began = performance.now();
    const woken = (): void => {
      const rest = left - Math.min(performance.now() - began, 5 * tick);
      if (rest > 0) wait(rest);
      else task();
    };
    timer = setTimeout(woken, Math.min(left, tick));
  }
  wait(ms);
  return () => clearTimeout(timer);
}
