import { type Db, rowsOf } from '../../db/database.ts';

/** `about` is an approval's or a message's id, and `part` one of the things that it puts in Slack. */
export interface PostKey {
  about: string;
  part: string;
}

export interface Post {
  channel: string;
  ts: string;
  /** Slack's ids for the images that were uploaded under that message. */
  image_ids?: string[];
}

declare module '../../db/rows.ts' {
  interface Holds {
    slack_posts: PostKey & { post: Post };
  }
}

export async function findPost(db: Db, key: PostKey): Promise<Post | undefined> {
  return (await db('slack_posts').where(key).first('post'))?.post ?? undefined;
}

/** False if it has been posted, or someone else is posting it. A claim outlasts the call, and lapses after a crash. */
export async function leasePost(db: Db, key: PostKey, for_ms: number): Promise<boolean> {
  const claimed = await rowsOf(
    db,
    `insert into slack_posts (about, part, claimed_until) values (:about, :part, now() + :for_ms * interval '1ms')
     on conflict (about, part) do update set claimed_until = excluded.claimed_until
       where slack_posts.post is null and slack_posts.claimed_until < now()
     returning part`,
    { ...key, for_ms },
  );
  return claimed.length > 0;
}

export async function savePost(db: Db, key: PostKey, post: Post): Promise<void> {
  await db('slack_posts')
    .insert({ ...key, post, claimed_until: null })
    .onConflict(['about', 'part'])
    .merge();
}

export async function forgetPost(db: Db, key: PostKey): Promise<void> {
  await db('slack_posts').where(key).delete();
}

/** An approval's card, and any copy of it that a click has brought to light. */
export const cardsOf = (db: Db, approval_id: string): Promise<(PostKey & { post: Post })[]> =>
  rowsOf(
    db,
    `select about, part, post from slack_posts
      where about = :approval_id and part like 'card%' and post is not null order by part`,
    { approval_id },
  );

/** A post whose answer was lost leaves a card that we know nothing of, until someone clicks on it. */
export async function adoptCard(db: Db, approval_id: string, post: Post): Promise<void> {
  if ((await cardsOf(db, approval_id)).some((card) => card.post.ts === post.ts)) return;
  await savePost(db, { about: approval_id, part: `card ${post.ts}` }, post);
}
