/** An error that the user can fix. It is shown without a stack trace, and the command exits 1. */
export class Refusal extends Error {
  readonly exitCode: number = 1;
}

/** A wrong call or a wrong profile. */
export class Mistake extends Refusal {
  override readonly exitCode = 2;
}

/** A failure whose cause should pass by itself, such as a network outage. */
export class Outage extends Refusal {}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

export const hasCode = (error: unknown, ...codes: string[]): boolean =>
  codes.includes((error as NodeJS.ErrnoException | undefined)?.code ?? "");
