import type pg from 'pg';
import { PreparingConnection } from './connection.ts';
import { type Db, hasOneConnection } from './database.ts';

/** Hears a channel's notifications on a connection of its own. It misses those sent while it is not `listening`. */
export class Listener {
  listening = false;
  onListening = () => {};
  private readonly db: Db;
  private readonly channel: string;
  private readonly hear: (payload: string) => void;
  private connection: Promise<pg.Client | null> | null = null;

  constructor(db: Db, channel: string, hear: (payload: string) => void) {
    this.db = db;
    this.channel = channel;
    this.hear = hear;
  }

  /** Connects in the background, unless it is connected already. */
  start(): void {
    if (!hasOneConnection(this.db)) this.connection ??= this.connect().catch(() => this.forget());
  }

  async stop(): Promise<void> {
    await (await this.connection)?.end();
  }

  private async connect(): Promise<pg.Client | null> {
    const connection = await (
      this.db.client as { acquireRawConnection(): Promise<PreparingConnection> }
    ).acquireRawConnection();
    await connection.lookForPooler();
    // A pooler would hand the notifications to whoever has the session next. Those who listen poll instead.
    if (connection.is_pooled) return connection.end().then(() => null);
    connection.on('notification', ({ payload = '' }) => this.hear(payload));
    connection.on('end', () => this.forget());
    connection.query(`listen ${this.channel}`, (error) => {
      this.listening = !error;
      if (!error) this.onListening();
    });
    return connection;
  }

  private forget(): null {
    this.listening = false;
    return (this.connection = null);
  }
}
