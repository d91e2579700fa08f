import {
  App,
  type BlockAction,
  type ButtonAction,
  type Context,
  type Receiver,
  type ViewSubmitAction,
} from '@slack/bolt';
import { silence } from '../../activities/connectors/slack/api.ts';
import { ACTIONS } from '../../activities/services/slack/card.ts';
import type { Services } from '../services.ts';
import { clickOnCard, submitForm, turnPage } from './approvals.ts';
import { answerCommand } from './command.ts';
import { DECISION_FORM } from './forms.ts';
import { publishHome } from './home.ts';
import { PICKER_MOVES } from './picker.ts';
import { Visit } from './visit.ts';
import type { Workspaces } from './workspaces.ts';

/** `workspacesOf` says which tenants the receiver's credentials speak for. No listener can reach any other. */
export function createApp(
  services: Services,
  receiver: Receiver,
  workspacesOf: (context: Context) => Promise<Workspaces>,
): App {
  // Each tenant has its own bot token, so Bolt is given none and has nothing to verify at the start.
  const app = new App({ receiver, authorize: async () => ({}), logger: silence, convoStore: false, ignoreSelf: false });
  const visitOf = async (context: Context, user: string) => new Visit(services, await workspacesOf(context), user);

  for (const action of Object.values(ACTIONS)) {
    app.action<BlockAction<ButtonAction>>(action, async ({ context, body, payload, ack }) =>
      clickOnCard(await visitOf(context, body.user.id), action, payload.value ?? '', body, ack),
    );
  }
  for (const move of PICKER_MOVES) {
    app.action<BlockAction>(move, async ({ context, body, ack }) =>
      turnPage(await visitOf(context, body.user.id), move, body, ack),
    );
  }
  app.view<ViewSubmitAction>(DECISION_FORM, async ({ context, body, view, ack }) =>
    submitForm(await visitOf(context, body.user.id), view, ack),
  );
  app.command('/makegood', async ({ context, command, ack }) =>
    ack({
      response_type: 'ephemeral',
      ...(await answerCommand(await visitOf(context, command.user_id), command.text)),
    }),
  );
  // Publishing again is harmless, so Slack's retries of this event need no deduplication.
  app.event('app_home_opened', async ({ context, event }) => {
    if (event.tab === 'home') await publishHome(await visitOf(context, event.user));
  });

  app.error(async (error) => {
    services.log.warn({ err: error.original ?? error }, 'Could not finish a request from Slack');
    throw error;
  });
  return app;
}
