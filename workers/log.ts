import { destination, type DestinationStream, type Logger, pino } from 'pino';

/**
 * Databases and providers quote values in their error messages, and those may be personal or secret. So an error
 * from either is logged by its code and its stack frames, and only our own kinds of error keep their message.
 */
function describeError(error: unknown): object {
  if (!(error instanceof Error)) return { type: typeof error };
  const { code, status, constraint } = error as Error & Record<string, unknown>;
  const ours =
    code === undefined &&
    status === undefined &&
    [Error, TypeError, RangeError].some((type) => error.constructor === type);
  const frames = error.stack
    ?.split('\n')
    .filter((line) => /^ {4}at /.test(line))
    .map((line) => line.trim());
  return { type: error.name, code, status, constraint, ...(ours && { message: error.message }), frames };
}

/** JSON lines on standard error, which leaves standard output to what a command has to say. */
export const createLog = (level: string, stream: DestinationStream = destination(2)): Logger =>
  pino(
    {
      level,
      base: null,
      timestamp: pino.stdTimeFunctions.isoTime,
      serializers: { err: describeError, error: describeError },
    },
    stream,
  );
