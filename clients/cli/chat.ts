import { createInterface } from 'node:readline';
import { Command } from 'commander';
import type { CaseView } from '../../policy/contracts/cases.ts';
import { Refusal } from '../../policy/refusal.ts';
import { readSettings } from '../../workers/settings.ts';
import { requireDemoFile } from './demo-file.ts';
import { sellBlender } from './demo/conversations.ts';
import { Stage } from './demo/stage.ts';

const POLL_MS = 1500;

interface Options {
  tenant: string;
  customer?: string;
  sample?: boolean;
  url?: string;
}

export const chatCommand = (): Command =>
  new Command('chat')
    .option('--tenant <id>', 'a demo tenant', 'harborline')
    .option('--customer <id>', 'as this verified customer; as a stranger if left out')
    .option('--sample', 'as a new Harborline customer with one delivered order')
    .option('--url <url>', 'another Makegood, with an integration key in MAKEGOOD_KEY')
    .action(async (options: Options) => {
      const stage = await stageFor(options);
      const sample = options.sample && (await sellBlender(stage, { status: 'delivered', days_ago: 5 }));
      if (sample) console.log(`You are ${sample}, and your blender was delivered five days ago.`);
      await chat(stage, sample || options.customer);
    });

async function stageFor({ tenant, url }: Options): Promise<Stage> {
  if (url) {
    const integration = process.env.MAKEGOOD_KEY;
    if (!integration) throw new Refusal('unauthenticated', '--url needs an integration key in MAKEGOOD_KEY.');
    return new Stage({ url: url.replace(/\/+$/, ''), temporal_ui: '', keys: { [tenant]: { integration } } }, tenant);
  }
  const { MAKEGOOD_DATA_DIR } = readSettings(process.env);
  const demo = await requireDemoFile(MAKEGOOD_DATA_DIR);
  if (!demo.keys[tenant]) throw new Refusal('not_found', `The demo tenants are ${Object.keys(demo.keys).join(', ')}.`);
  return new Stage(demo, tenant);
}

/** An order's text must not be able to steer the terminal. */
const printable = (text: string) => text.replaceAll(/(?!\n)\p{Cc}/gu, ' ').replaceAll('\n', '\n       ');

async function chat(stage: Stage, customer_id: string | undefined): Promise<void> {
  const terminal = createInterface({ input: process.stdin, output: process.stdout, prompt: 'you>   ' });
  const prompt = () => process.stdin.isTTY && terminal.prompt(true);
  const printed = new Set<string>();
  let conversation: CaseView | undefined;

  function show({ messages, model_calls }: CaseView): void {
    const [first_call] = model_calls;
    if (printed.size === 0 && first_call?.offline) console.log('(The offline model is answering.)');
    for (const { id, direction, text } of messages.filter((message) => !printed.has(message.id))) {
      printed.add(id);
      if (direction === 'out') console.log(`\rshop>  ${printable(text)}`);
      else if (!process.stdin.isTTY) console.log(`you>   ${printable(text)}`);
    }
  }

  // A specialist, an approval or a parcel can make the shop write while the customer is silent.
  async function poll(): Promise<void> {
    if (!conversation) return;
    const known = printed.size;
    show(await stage.call<CaseView>('integration', 'GET', `/v1/cases/${conversation.id}`));
    if (printed.size > known) prompt();
  }
  const polling = setInterval(() => void poll().catch(() => {}), POLL_MS);

  prompt();
  for await (const text of terminal) {
    try {
      if (text.trim()) {
        const opening = { conversation_id: stage.id('terminal'), customer_id, text };
        conversation = await (conversation
          ? stage.event('integration', conversation, 'reply', { text })
          : stage.post('integration', '/v1/conversations', opening));
        show(conversation);
      }
    } catch (error) {
      console.error((error as Error).message);
      process.exitCode = 1;
    }
    if (conversation?.status === 'closed') break;
    prompt();
  }
  clearInterval(polling);
  if (conversation)
    console.log(`Case ${conversation.id}: ${conversation.outcome ?? `waiting for ${conversation.waiting_for}`}`);
}
