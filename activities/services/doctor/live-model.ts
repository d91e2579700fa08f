import sharp from 'sharp';
import { ModelCall } from '../../../policy/contracts/model.ts';
import { MODEL_ATTEMPTS } from '../../../policy/model-limits.ts';
import type { Tenant } from '../../../policy/tenant.ts';
import { allKinds } from '../../core/cases/kind.ts';
import { agentStep } from '../../kinds/conversations/steps/agent.ts';
import { agentPrompt } from '../../kinds/conversations/steps/prompt.ts';
import type { Failure } from '../../model/anthropic.ts';
import { callsIn, textIn } from '../../model/conversation.ts';
import { createModelGateway, type ModelAnswer } from '../../model/gateway.ts';
import { toBlock } from '../../model/request.ts';
import type { ModelSettings } from '../../model/settings.ts';

export interface Trial {
  task: string;
  /** What came back, or why nothing did. */
  result: string;
  answered: boolean;
  calls: ModelCall[];
}

const RECEIPT = ['CORNER SHOP', 'Receipt R-1042', '2026-01-15', 'Rain jacket 59.00', 'TOTAL 59.00', 'VISA **** 4242'];

const drawReceipt = (): Promise<Buffer> =>
  sharp(
    Buffer.from(
      `<svg xmlns="http://www.w3.org/2000/svg" width="480" height="440" font-family="monospace" font-size="32"><rect width="480" height="440" fill="white"/>${RECEIPT.map((line, at) => `<text x="40" y="${70 + 60 * at}">${line}</text>`).join('')}</svg>`,
    ),
  )
    .jpeg()
    .toBuffer();

/** Asks each task's sample once, with this key and at its cost. No tenant's data is sent, and nothing is stored. */
export async function* tryModelTasks(
  settings: ModelSettings,
  { id: tenant_id, policy }: Tenant,
): AsyncGenerator<Trial> {
  let calls: ModelCall[] = [];
  let refusals: string[] = [];
  const note = ({ model, status, error_code, outcome }: Partial<Failure & ModelCall>) =>
    refusals.push([`${model}: ${outcome}`, status, error_code].filter(Boolean).join(' '));
  const model = createModelGateway({
    settings,
    usage: { record: async (call) => void calls.push(call), withinBudget: async () => true },
    log: { warn: note, error: note },
  });
  const context = { tenant_id, case_id: null, attempt: MODEL_ATTEMPTS };
  function trialOf(task: string, answer: ModelAnswer<unknown>): Trial {
    const result = [...refusals, answer.answered ? JSON.stringify(answer.output) : ''].filter(Boolean).join('; ');
    const trial = { task, result, answered: answer.answered && refusals.length === 0, calls };
    [calls, refusals] = [[], []];
    return trial;
  }

  const picture = await drawReceipt();
  for (const task of allKinds().flatMap(({ model_tasks = [] }) => model_tasks))
    yield trialOf(task.name, await model.ask(task, task.sample(picture), context));

  const content = [
    toBlock({ type: 'data', name: 'customer_message', text: 'How long do I have to return something?' }),
  ];
  const step = agentStep(agentPrompt(policy), [{ role: 'user', content }]);
  const answer = await model.converse(step, context);
  const said =
    answer.answered && [textIn(answer.output), ...callsIn(answer.output).map(({ name }) => name)].filter(Boolean);
  yield trialOf(step.task, answer.answered ? { ...answer, output: said } : answer);
}
