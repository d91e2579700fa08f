import { PassThrough, type Readable } from 'node:stream';
import type { Db } from '../../activities/db/database.ts';
import { inLane } from '../../activities/db/lanes.ts';
import { Listener } from '../../activities/db/listen.ts';

/** A tenant's changes are gathered for this long after each event, so a busy shop costs its consoles little. */
const GATHER_MS = 500;
const TICK_MS = 2000;
/** A proxy drops a silent connection. */
const KEEP_ALIVE_TICKS = 10;
/** The browser connects again, and is then asked who it is. */
const LONGEST_STREAM_MS = 300_000;

export interface Follower {
  tenant_id: string;
  /** Someone who is tied to locations hears that some case has changed, and not which. */
  sees_every_case: boolean;
  isStillAllowed(): Promise<boolean>;
}

interface Audience {
  streams: Map<PassThrough, Follower>;
  topics: Set<string>;
  gathering: boolean;
}

/** Tells open consoles which lists have changed, as server-sent events. It names topics, and never their contents. */
export class ChangeFeed {
  private readonly audiences = new Map<string, Audience>();
  private readonly listener: Listener;
  private timer: NodeJS.Timeout | undefined;
  private ticks = 0;

  constructor(db: Db) {
    this.listener = new Listener(db, 'changed', (payload) => {
      const [tenant_id = '', ...topics] = payload.split(' ');
      this.announce(this.audiences.get(tenant_id), topics);
    });
    this.listener.onListening = () => this.announceAll();
  }

  open(follower: Follower): Readable {
    const { tenant_id } = follower;
    const audience = this.audiences.get(tenant_id) ?? { streams: new Map(), topics: new Set(), gathering: false };
    this.audiences.set(tenant_id, audience);
    const stream = new PassThrough();
    const ending = setTimeout(() => stream.end(), LONGEST_STREAM_MS);
    audience.streams.set(stream, follower);
    stream.once('close', () => {
      clearTimeout(ending);
      audience.streams.delete(stream);
    });
    this.listener.start();
    // It would otherwise stay in the lane of whoever opened the first stream.
    this.timer ??= inLane(null, 'request', () => setInterval(() => this.tick(), TICK_MS));
    // Whatever changed before the stream opened is unknown to its reader.
    stream.write('data: all\n\n');
    return stream;
  }

  close(): void {
    clearInterval(this.timer);
    for (const { streams } of this.audiences.values()) for (const stream of streams.keys()) stream.end();
    void this.listener.stop();
  }

  /** Without notifications, as on PGlite, anything may have changed. */
  private tick(): void {
    this.listener.start();
    if (!this.listener.listening) this.announceAll();
    if (++this.ticks % KEEP_ALIVE_TICKS > 0) return;
    for (const { streams } of this.audiences.values()) for (const each of streams) void keepAlive(...each);
  }

  private announceAll(): void {
    for (const audience of this.audiences.values()) this.announce(audience, ['all']);
  }

  private announce(audience: Audience | undefined, topics: string[]): void {
    if (!audience?.streams.size) return;
    for (const topic of topics) audience.topics.add(topic);
    if (audience.gathering || audience.topics.size === 0) return;
    const named = [...audience.topics];
    const unnamed = [...new Set(named.map((topic) => topic.replace(/^case:.*/, 'case:any')))];
    for (const [stream, { sees_every_case }] of audience.streams)
      write(stream, `data: ${(sees_every_case ? named : unnamed).join(' ')}\n\n`);
    audience.topics.clear();
    audience.gathering = true;
    setTimeout(() => {
      audience.gathering = false;
      this.announce(audience, []);
    }, GATHER_MS).unref();
  }
}

/** A reader that has fallen behind is cut off, and reads everything again when it returns. */
function write(stream: PassThrough, text: string): void {
  if (stream.writable && !stream.write(text)) stream.end();
}

async function keepAlive(stream: PassThrough, follower: Follower): Promise<void> {
  if (await follower.isStillAllowed().catch(() => false)) write(stream, ':\n\n');
  else stream.end();
}
