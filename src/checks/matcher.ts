import picomatch from "picomatch";

export const matcher = (globs: string[]): ((path: string) => boolean) => picomatch(globs, { dot: true });
