import { migrate } from '../../activities/db/migrate.ts';
import { withAnySchema } from './context.ts';

export const migrateDatabase = (): Promise<void> =>
  withAnySchema(async (db) => {
    for (const name of await migrate(db)) console.log(`Applied ${name}`);
    console.log('The schema is up to date.');
  });
