import pLimit, { type LimitFunction } from "p-limit";

/** Makes a function that runs tasks with the same key one after another, and tasks with different keys side by side. */
export function oneAtATime(): <Result>(task: () => Promise<Result>, key: string) => Promise<Result> {
  const locks = new Map<string, LimitFunction>();
  return (task, key) => {
    const lock = locks.get(key) ?? pLimit(1);
    locks.set(key, lock);
    return lock(task);
  };
}
