import type { WebClient } from '@slack/web-api';
import type { Tenant } from '../../../policy/tenant.ts';
import { SlackTrouble, troubleOf, webClient } from '../../connectors/slack/api.ts';
import { AS_WRITTEN, type Content } from '../../connectors/slack/blocks.ts';
import type { SlackSettings } from '../../connectors/slack/settings.ts';
import { readFiles } from '../../core/cases/files.ts';
import { bindAddress } from '../../core/outbox/bound-addresses.ts';
import type { Db } from '../../db/database.ts';
import { hashOf } from '../../files/hashes.ts';
import { leasePost, findPost, forgetPost, type Post, type PostKey, savePost } from './posts.ts';

/** For all the calls that one message needs, and less than its activity is given. */
const LONGEST_SEND_MS = 24_000;

const CHANNEL_FAULTS = new Set(['channel_not_found', 'not_in_channel', 'is_archived', 'serves_another_tenant']);

export const channelClaim = ({ bot_token }: SlackSettings, channel: string): string =>
  `slack:${hashOf(bot_token)}:${channel.replace(/^#/, '')}`;

/** Puts things in one tenant's Slack, each of them once, however often the message that asks for them is tried. */
export class Poster {
  readonly db: Db;
  readonly client: WebClient;
  private readonly tenant: Pick<Tenant, 'id' | 'demo'>;
  private readonly settings: SlackSettings;
  private readonly deadline_ms = Date.now() + LONGEST_SEND_MS;

  constructor(db: Db, tenant: Pick<Tenant, 'id' | 'demo'>, settings: SlackSettings) {
    this.db = db;
    this.tenant = tenant;
    this.settings = settings;
    this.client = webClient(settings, this.deadline_ms);
  }

  /** Falls back to the tenant's default channel if that one cannot be posted to. */
  toChannel(key: PostKey, channel: string, content: Content): Promise<Post> {
    const tryChannel = async (address: string) => {
      if (!(await bindAddress(this.db, this.tenant, channelClaim(this.settings, address)))) {
        throw new SlackTrouble('failed', 'serves_another_tenant');
      }
      return this.post(address, content);
    };
    return this.once(key, () =>
      tryChannel(channel).catch((error: unknown) => {
        const fallback = this.settings.channel;
        if (!fallback || fallback === channel || !CHANNEL_FAULTS.has(troubleOf(error).code)) throw error;
        return tryChannel(fallback);
      }),
    );
  }

  toThread(key: PostKey, parent: Post, content: Content): Promise<Post> {
    return this.once(key, () => this.post(parent.channel, content, parent.ts));
  }

  toPerson(about: string, slack_user_id: string, content: Content): Promise<Post> {
    return this.once({ about, part: `to ${slack_user_id}` }, () => this.post(slack_user_id, content));
  }

  filesToThread(key: PostKey, parent: Post, file_ids: string[]): Promise<Post> {
    return this.once(key, async () => {
      const files = await readFiles(this.db, this.tenant.id, file_ids);
      if (files.length === 0) throw new SlackTrouble('failed', 'files_gone');
      const uploaded = await this.client.filesUploadV2({
        channel_id: parent.channel,
        thread_ts: parent.ts,
        file_uploads: files.map(({ bytes, name }) => ({ file: bytes, filename: name })),
      });
      const ids = uploaded.files.flatMap((batch) => batch.files ?? []).map(({ id }) => id);
      return { ...parent, image_ids: files.flatMap(({ kind }, index) => (kind === 'image' && ids[index]) || []) };
    });
  }

  private async post(address: string, content: Content, thread_ts?: string): Promise<Post> {
    const posted = await this.client.chat.postMessage({ channel: address, thread_ts, ...content, ...AS_WRITTEN });
    return { channel: posted.channel ?? address, ts: posted.ts ?? '' };
  }

  private async once(key: PostKey, send: () => Promise<Post>): Promise<Post> {
    if (!(await leasePost(this.db, key, this.deadline_ms - Date.now() + 1000))) {
      const earlier = await findPost(this.db, key);
      if (!earlier) throw new SlackTrouble('busy', 'being_posted');
      return earlier;
    }
    const post = await send().catch(async (error: unknown) => {
      await forgetPost(this.db, key);
      throw error;
    });
    await savePost(this.db, key, post);
    return post;
  }
}
