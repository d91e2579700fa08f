import { Command } from 'commander';

export function shopifyCommand(): Command {
  const shopify = new Command('shopify');
  shopify
    .command('import')
    .description('subscribe to its webhooks, and copy its products, stock, customers and orders; resumes if cut short')
    .requiredOption('--tenant <id>', 'the tenant whose settings name the store')
    .option('--restart', 'begin again, instead of carrying on an import that was cut short')
    .action(async (flags: { tenant: string; restart?: boolean }) =>
      (await import('./shopify-import.ts')).importShopify(flags),
    );
  return shopify;
}
