import type { Logger } from 'pino';
import { workflowUrl } from '../../../policy/case-protocol.ts';
import type { CaseLinks, SlackConnector } from '../../connectors/slack/index.ts';
import { slackSettings, type SlackVariables } from '../../connectors/slack/settings.ts';
import type { Db } from '../../db/database.ts';
import { slackTransport } from './transport.ts';

interface Installation extends SlackVariables {
  ofTenant(tenant_id: string): SlackVariables;
  HOST: string;
  PORT: number;
  TEMPORAL_NAMESPACE: string;
  /** These two are read whenever a card is drawn, because the start learns their defaults late. */
  PUBLIC_URL?: string;
  TEMPORAL_UI_URL?: string;
}

export function slackConnector(settings: Installation, db: Db, log: Logger): SlackConnector {
  const settingsOf = (tenant_id: string) => slackSettings(settings.ofTenant(tenant_id), settings);
  const home = () => (settings.PUBLIC_URL ?? `http://${settings.HOST}:${settings.PORT}`).replace(/\/$/, '');
  const links: CaseLinks = {
    page: (case_id) => `${home()}/cases/${encodeURIComponent(case_id)}`,
    temporal: (case_id) =>
      workflowUrl(settings.TEMPORAL_UI_URL ?? 'http://localhost:8233', settings.TEMPORAL_NAMESPACE, case_id),
  };
  return {
    settingsOf,
    links,
    transport(tenant) {
      const own = settingsOf(tenant.id);
      return own && slackTransport({ db, log, links }, tenant, own);
    },
  };
}
