import { promisify } from 'node:util';
import pg from 'pg';

// A round trip to Postgres, and planning a statement, each cost more than most of our statements take to run. These
// two connections, which knex uses in place of pg's own, save both.

export interface Statement extends pg.QueryConfig {
  /** Set by `writeBehind`. */
  behind?: boolean;
}
type Done = (error: Error | null, result?: pg.QueryResult) => void;

const NO_ROWS: pg.QueryResult = { command: '', rowCount: null, oid: 0, rows: [], fields: [] };
const TRANSACTION_ABORTED = '25P02';

/** Sends statements in the order given, without waiting for the answers to earlier ones, and a tick's worth at once. */
export class PipelinedConnection extends pg.Client {
  protected in_transaction = false;
  /** What aborted the transaction. Every statement behind it fails with this, since a caller may hear any one first. */
  private cause: Error | null = null;

  constructor(config: pg.ClientConfig) {
    super({ ...config, pipeline: true });
    const query = (statement: Statement | string, done: Done) =>
      this.run(typeof statement === 'string' ? { text: statement } : statement, done);
    // Of pg's many signatures, knex uses this one.
    Object.assign(this, { query });
  }

  private note(error: Error | null): void {
    if (error && codeOf(error) !== TRANSACTION_ABORTED) this.cause = error;
  }

  private run(statement: Statement, done: Done): void {
    const { text, behind } = statement;
    const begins = text.startsWith('BEGIN');
    const commits = text === 'COMMIT;';
    if (begins || commits || text === 'ROLLBACK') this.in_transaction = begins;

    if (begins) {
      // What follows must not run outside a transaction.
      this.send(statement, (error) => error && this.connection.stream.destroy());
      return done(null, NO_ROWS);
    }
    if (behind && this.in_transaction) {
      this.send(statement, (error) => this.note(error));
      return done(null, NO_ROWS);
    }
    this.send(statement, (error, result) => {
      this.note(error);
      const { cause } = this;
      if (!error) this.cause = null;
      // Postgres answers the COMMIT of an aborted transaction with a rollback, and no error.
      if (commits && result?.command === 'ROLLBACK') return done(cause ?? new Error('The transaction was aborted'));
      // knex expects a savepoint's work to have failed, if at all, before it asks to release it.
      if (error && text.startsWith('RELEASE')) this.send({ text: text.replace('RELEASE', 'ROLLBACK TO') }, () => {});
      done(cause && codeOf(error) === TRANSACTION_ABORTED ? cause : error, result);
    });
  }

  protected send(statement: Statement, done: Done): void {
    const { stream } = this.connection;
    if (!stream.writableCorked) {
      stream.cork();
      process.nextTick(() => stream.uncork());
    }
    super.query(statement, (error, result) => {
      // Postgres never saw it, so it would commit without it.
      if (error && codeOf(error) === undefined) stream.destroy();
      done(error, result);
    });
  }
}

const MOST_STATEMENTS = 300;
/** More than this is a list or a bulk insert, which seldom comes twice at the same length. */
const MOST_VALUES = 30;
/** A plan that was made while a table was small is wrong once it has grown, and statistics arrive late. */
const PLAN_LIFETIME_MS = 10_000;

export interface Timeouts {
  lock: string;
  statement: string;
}

const IDLE_IN_TRANSACTION = '2min';

const setTimeouts = ({ lock, statement }: Timeouts, is_local: boolean): Statement => ({
  text: `select set_config('lock_timeout', '${lock}', ${is_local}), set_config('statement_timeout', '${statement}', ${is_local}),
    set_config('idle_in_transaction_session_timeout', '${IDLE_IN_TRANSACTION}', ${is_local})`,
});

/** Also has Postgres keep its statements, parsed and planned, unless a pooler stands between. */
export class PreparingConnection extends PipelinedConnection {
  /** Counts the migrations that this process has run into. Each one outdates every connection's statements. */
  private static schema = 0;
  private schema = PreparingConnection.schema;
  private readonly names = new Map<string, string>();
  private planned_at = Date.now();

  /** A pooler may give each transaction another session, so nothing can be left in one. */
  is_pooled = false;
  private timeouts: Timeouts | undefined;

  /** A pooler gives its client a process id of its own. */
  async lookForPooler(): Promise<void> {
    const result = await promisify<Statement, pg.QueryResult | undefined>(super.send.bind(this))({
      text: 'select pg_backend_pid() as pid',
    });
    const row = result?.rows[0] as { pid: number } | undefined;
    this.is_pooled = row?.pid !== (this as unknown as { processID: number }).processID;
  }

  /** They travel with the next statement. */
  useTimeouts(timeouts: Timeouts): void {
    const is_set = timeouts.lock === this.timeouts?.lock && timeouts.statement === this.timeouts.statement;
    this.timeouts = timeouts;
    if (!is_set && !this.is_pooled)
      super.send(setTimeouts(timeouts, false), (error) => error && (this.timeouts = undefined));
  }

  /** Every statement gets a transaction, which carries the timeouts. */
  private sendPooled(statement: Statement, done: Done): void {
    const { text } = statement;
    const limit = () => this.timeouts && super.send(setTimeouts(this.timeouts, true), () => {});
    if (this.in_transaction || text === 'COMMIT;' || text === 'ROLLBACK') {
      super.send(statement, done);
      if (text.startsWith('BEGIN')) limit();
      return;
    }
    let answer: Parameters<Done> = [null];
    super.send({ text: 'BEGIN' }, () => {});
    limit();
    super.send(statement, (...given) => (answer = given));
    super.send({ text: 'COMMIT' }, (error) => done(answer[0] ?? error, answer[1]));
  }

  protected override send(statement: Statement, done: Done): void {
    if (this.is_pooled) return this.sendPooled(statement, done);
    const name = this.nameOf(statement);
    if (name === undefined) return super.send(statement, done);
    if (Date.now() - this.planned_at > PLAN_LIFETIME_MS) {
      this.planned_at = Date.now();
      super.send({ text: 'DISCARD PLANS' }, () => {});
    }
    const { schema, in_transaction } = this;
    super.send({ ...statement, name }, (error, result) => {
      if (!isOutdatedStatement(error)) return done(error, result);
      PreparingConnection.schema = Math.max(PreparingConnection.schema, schema + 1);
      // A transaction is lost, as with a dropped connection, and whoever began it tries again.
      return in_transaction ? done(error) : super.send(statement, done);
    });
  }

  private nameOf({ text, values }: Statement): string | undefined {
    if (!values?.length || values.length > MOST_VALUES) return undefined;
    if (this.schema !== PreparingConnection.schema) {
      this.schema = PreparingConnection.schema;
      this.names.clear();
    }
    if (!this.names.has(text) && this.names.size < MOST_STATEMENTS)
      this.names.set(text, `${this.schema}.${this.names.size}`);
    return this.names.get(text);
  }
}

const codeOf = (error: unknown) => (error instanceof pg.DatabaseError ? error.code : undefined);

/** A migration has changed the columns of a prepared statement's result. */
export const isOutdatedStatement = (error: unknown): boolean =>
  error instanceof pg.DatabaseError && error.routine === 'RevalidateCachedQuery';
