import { Command } from 'commander';
import { Refusal } from '../../../policy/refusal.ts';
import { readSettings } from '../../../workers/settings.ts';
import { requireDemoFile } from '../demo-file.ts';
import { BACKTEST_SCENES } from './backtest.ts';
import { BOOK_SCENES } from './books.ts';
import { CONVERSATION_SCENES } from './conversations.ts';
import { DEFECT_SCENES } from './defects.ts';
import { EXCHANGE_SCENES } from './exchanges.ts';
import { ISSUE_SCENES } from './issues.ts';
import { LATE_ORDER_SCENES } from './late-orders.ts';
import { POSTAL_SCENES } from './postal.ts';
import { RECALL_SCENES } from './recalls.ts';
import { REFUND_SCENES } from './refunds.ts';
import { Stage } from './stage.ts';
import { SUBSTITUTION_SCENES } from './substitutions.ts';
import { SWEEP_SCENES } from './sweeps.ts';

const SCENES = [
  ...REFUND_SCENES,
  ...POSTAL_SCENES,
  ...EXCHANGE_SCENES,
  ...DEFECT_SCENES,
  ...CONVERSATION_SCENES,
  ...LATE_ORDER_SCENES,
  ...SUBSTITUTION_SCENES,
  ...SWEEP_SCENES,
  ...ISSUE_SCENES,
  ...RECALL_SCENES,
  ...BOOK_SCENES,
  ...BACKTEST_SCENES,
];

export const demoCommand = (): Command =>
  new Command('demo')
    .argument('[words...]', 'play only the scenes whose titles hold these')
    .action(async (words: string[]) => {
      const { MAKEGOOD_DATA_DIR } = readSettings(process.env);
      const demo = await requireDemoFile(MAKEGOOD_DATA_DIR);

      const scenes = SCENES.filter(({ title }) =>
        words.every((word) => title.toLowerCase().includes(word.toLowerCase())),
      );
      if (scenes.length === 0)
        throw new Refusal('not_found', `The scenes are:\n${SCENES.map(({ title }) => title).join('\n')}`);
      for (const [index, scene] of scenes.entries()) {
        console.log(`\n${index + 1}. ${scene.title} (${scene.tenant})`);
        await scene.play(new Stage(demo, scene.tenant));
      }
    });
