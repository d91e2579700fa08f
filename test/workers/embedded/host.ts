// Stands in for the application: starts one server, prints its handle, and stops it in order on Ctrl-C.
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { pino } from 'pino';
import { lockDataDir } from '../../../workers/embedded/data-dir.ts';
import { startPostgres } from '../../../workers/embedded/postgres.ts';
import { startTemporal } from '../../../workers/embedded/temporal.ts';

const [kind, data_dir] = process.argv.slice(2);
const claim = await lockDataDir(data_dir);
const start = kind === 'temporal' ? startTemporal : startPostgres;
const server = await start({ data_dir, log: pino({ level: 'silent' }), port: 0 });
const interrupted = once(process, 'SIGINT');
console.log(JSON.stringify(server));

await interrupted;
const died = await Promise.race([server.exited, sleep(300)]);
if (died) throw died;
await server.stop();
await claim.release();
