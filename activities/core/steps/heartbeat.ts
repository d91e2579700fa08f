import { Context } from '@temporalio/activity';

const HEARTBEAT_MS = 2000;

/** For work that may take long, such as a model's answer or a whole file. It heartbeats, so a dead worker is soon noticed. */
export async function heartbeating<Result>(work: () => Promise<Result>): Promise<Result> {
  const activity = Context.current();
  const beat = setInterval(() => activity.heartbeat(), HEARTBEAT_MS);
  try {
    return await work();
  } finally {
    clearInterval(beat);
  }
}
