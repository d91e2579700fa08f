import { useDatabase } from '../support/database.ts';
import { builtin } from './shop/builtin.ts';
import { shopContracts } from './shop/index.ts';
import { mcp } from './shop/mcp.ts';
import { shopify } from './shop/shopify.ts';

const { db } = await useDatabase();

for (const [name, implementation] of Object.entries({ builtin, mcp, shopify })) shopContracts(db, name, implementation);
