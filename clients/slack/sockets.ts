import { setTimeout } from 'node:timers/promises';
import { SocketModeReceiver } from '@slack/bolt';
import { clientOptions, silence, troubleOf } from '../../activities/connectors/slack/api.ts';
import type { SlackSettings } from '../../activities/connectors/slack/settings.ts';
import { backOffMs } from '../../policy/back-off.ts';
import type { Services } from '../services.ts';
import { createApp } from './app.ts';
import { workspacesWhere } from './workspaces.ts';

const LOOK_FOR_TENANTS_MS = 10_000;
/** Slack closes a connection now and then, and sends no click twice. The second one is older or younger, and so stays open. */
const SECOND_CONNECTION_AFTER_MS = 5000;
const LONGEST_PAUSE_MS = 30_000;

const pause = (ms: number, signal: AbortSignal) => setTimeout(ms, undefined, { signal }).catch(() => {});

/** Socket Mode: two connections for each app token that some tenant has. */
export function receiveOverSockets(services: Services): { stop(): Promise<void> } {
  const stopping = new AbortController();
  const { signal } = stopping;
  const connected = new Set<string>();

  async function connectNewApps(): Promise<void> {
    for (const settings of (await workspacesWhere(services, () => true)).values()) {
      const { app_token } = settings;
      if (!app_token || connected.has(app_token)) continue;
      connected.add(app_token);
      void stayConnected(services, app_token, settings, signal);
      void pause(SECOND_CONNECTION_AFTER_MS, signal).then(() => stayConnected(services, app_token, settings, signal));
    }
  }

  const watching = (async () => {
    while (!signal.aborted) {
      await connectNewApps().catch((err: unknown) => services.log.warn({ err }, 'Could not list the tenants'));
      await pause(LOOK_FOR_TENANTS_MS, signal);
    }
  })();
  return {
    async stop() {
      stopping.abort();
      await watching;
    },
  };
}

async function stayConnected(services: Services, app_token: string, settings: SlackSettings, signal: AbortSignal) {
  // Left to reconnect by itself, the client ends the process with an unhandled rejection once Slack is unreachable.
  const receiver = new SocketModeReceiver({
    appToken: app_token,
    autoReconnectEnabled: false,
    logger: silence,
    installerOptions: { clientOptions: clientOptions(settings) },
    processEventErrorHandler: async () => false,
  });
  createApp(services, receiver, () => workspacesWhere(services, (tenant) => tenant.app_token === app_token));
  signal.addEventListener('abort', () => void receiver.stop());

  for (let failures = 0; !signal.aborted;) {
    let wait_ms = 250;
    try {
      await receiver.start();
      services.log.info('Connected to Slack by Socket Mode');
      failures = 0;
      await new Promise((resolve) => receiver.client.once('disconnected', resolve));
    } catch (error) {
      const { code, retry_after_ms } = troubleOf(error);
      if (!signal.aborted) services.log.warn({ code }, 'Could not connect to Slack by Socket Mode');
      wait_ms = retry_after_ms ?? backOffMs(++failures, 500, LONGEST_PAUSE_MS);
    }
    await pause(wait_ms, signal);
  }
}
