import { EventEmitter } from 'node:events';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { readAll } from '../books/helpers.ts';
import { readOurBooks, whatStillMoves } from './checker/our-books.ts';
import { killAlong } from './killer.ts';
import { copyBuild, PLANTS, SHORT_TIMEOUTS } from './plants.ts';
import { openSite } from './site.ts';
import { staffTurn } from './stories/attend.ts';
import { SORTS, storyNumber } from './stories/index.ts';
import { startWorld } from './world/index.ts';
import { GivenUp, install, STAFF, TENANTS } from './world/shops.ts';

/**
 * `reply_s` lets a question reach its customer on a saturated machine, or nobody would ever choose a substitute.
 * `patience_ms` outlasts a dead API's turn at a mailbox, and then a dead worker's longest timeout. Even in a quick run,
 * a message waits a minute if the worker that was to wake it has died.
 */
const TIMERS = {
  usual: { wait_s: 20, reply_s: 60, outage_ms: 6000, look_ms: 4000, poll: '1s', patience_ms: 130_000 },
  quick: { wait_s: 4, reply_s: 12, outage_ms: 1500, look_ms: 700, poll: '200ms', patience_ms: 90_000 },
};

const DIARY_LISTS = [
  'events',
  'written',
  'chats',
  'photos',
  'issues',
  'decisions',
  'cash',
  'collected',
  'pulled',
  'told_in_person',
  'suppliers',
  'recalls',
  'shop_stock',
];

/** What the parts of one run share. The diary is what people outside Makegood did and were told. */
function beginRun(options) {
  const run = {
    endings: [],
    atEnd: (stop) => void run.endings.push(stop),
    options,
    timers: TIMERS[options.quick ? 'quick' : 'usual'],
    calls: new EventEmitter().setMaxListeners(0),
    diary: {
      cases: new Map(),
      orders: new Map(),
      stock: new Map(),
      agreed: new Set(),
      clicked: new Set(),
      ...Object.fromEntries(DIARY_LISTS.map((name) => [name, []])),
    },
    seen_closed: new Set(),
    kills: [],
    counts: {},
    surprises: [],
    under_way: 0,
    progressed_at: Date.now(),
    given_up: false,
    count: (what) => void (run.counts[what] = (run.counts[what] ?? 0) + 1),
    progressed: () => void (run.progressed_at = Date.now()),
    /** The run waits for whatever is tracked, and reports its error. */
    track(work) {
      run.under_way++;
      return work
        .catch((error) => {
          if (!(error instanceof GivenUp)) run.surprises.push(error.stack);
        })
        .finally(() => run.under_way--);
    },
  };
  return run;
}

/** Installs Makegood in `folder`, plays the stories under the kills, lets it all settle, and returns both sides' books. */
export async function holdTrial(options, folder, say) {
  const plant = PLANTS[options.plant];
  const edits = [...(plant?.edits ?? []), ...(options.quick ? SHORT_TIMEOUTS : [])];
  const run = beginRun(options);
  const site = openSite(folder, await copyBuild(join(folder, 'build'), edits));
  try {
    const servers = await setUp(run, site, plant?.sql);
    run.progressed();
    const watch = setInterval(() => (run.given_up ||= Date.now() - run.progressed_at > run.timers.patience_ms), 500);
    const news = setInterval(() => say(`${run.diary.cases.size} cases, ${run.kills.length} kills`), 15_000);
    say('Makegood is running');
    let playing = true;
    const rounds = makeRounds(run, servers, () => playing);
    await playStories(run, site);
    playing = false;
    await rounds;
    await site.whole();
    say(run.given_up ? 'Nothing moves any more' : 'The stories have ended');
    await settle(run, servers);
    for (const timer of [watch, news]) clearInterval(timer);
    const ending = { died_unasked: site.died_unasked, gave_up: run.given_up };
    return {
      run,
      ...ending,
      theirs: theirBooks(run),
      ours: { ...(await readOurBooks(servers)), journal: await readJournal(run) },
    };
  } finally {
    run.given_up = true;
    await site.close();
    await Promise.all(run.endings.map((stop) => stop()));
  }
}

async function setUp(run, site, sql) {
  const database = site.postgres().then(async (url) => [url, await install(run, url, sql)]);
  const [[DATABASE_URL, openShops], TEMPORAL_ADDRESS, world] = await Promise.all([
    database,
    site.temporal(),
    startWorld(run, site),
  ]);
  const servers = { DATABASE_URL, TEMPORAL_ADDRESS };
  const start = async (name) => site.makegood(name.split('-')[0], name, { ...servers, ...(await world.envOf(name)) });
  await Promise.all(['api-1', 'worker-1', ...(run.options.quick ? [] : ['api-2', 'worker-2'])].map(start));
  run.shops = await openShops(world.url);
  return servers;
}

async function playStories(run, site) {
  const { seed, cases, concurrency } = run.options;
  let [number, playing, promised] = [0, 0, 0];
  function startStory() {
    const story = storyNumber(seed, number++);
    playing++;
    promised += story.cases;
    void run.track(story.play(run)).then(() => playing--);
  }

  let killing = true;
  void run.track(killAlong(run, site, startStory)).then(() => (killing = false));
  while (!run.given_up) {
    const wanted = number < SORTS || Math.max(run.diary.cases.size, playing > 0 ? promised : 0) < cases;
    if (wanted && playing < concurrency && run.surprises.length < 20) startStory();
    else if (playing === 0 && !killing) return;
    run.given_up ||= run.surprises.length >= 20;
    await setTimeout(20);
  }
}

/** Late webhooks may reopen a case, so staff go through the open ones until nothing moves. */
async function settle(run, { DATABASE_URL }) {
  for (let last = ''; !run.given_up; await setTimeout(300)) {
    const calm = run.under_way === 0;
    const { moving, for_staff, mailboxes } = await whatStillMoves(DATABASE_URL);
    const unread = run.mail.hasUnread(mailboxes);
    if (calm && !unread && run.under_way === 0 && moving === '' && for_staff.length === 0) return;
    if (moving !== last) run.progressed();
    last = moving;
    await seeTo(run, for_staff);
  }
}

/** A case may reopen after its story has left it, and another story may be waiting for it, as a recall does for a till. */
async function makeRounds(run, { DATABASE_URL }, isPlaying) {
  for (; isPlaying() && !run.given_up; await setTimeout(2 * run.timers.look_ms)) {
    const { for_staff } = await whatStillMoves(DATABASE_URL).catch(() => ({ for_staff: [] }));
    await seeTo(
      run,
      for_staff.filter(({ id }) => run.seen_closed.has(id)),
    );
  }
}

async function seeTo(run, cases) {
  for (const { id, tenant_id } of cases) {
    const shop = run.shops[tenant_id];
    const turn = shop.call('anna', 'GET', `/v1/cases/${id}`);
    await run.track(turn.then((aCase) => aCase.status === 'waiting' && staffTurn(run, shop, aCase)));
  }
}

const theirBooks = ({ diary, gateways, phones, mail, retailer, slack }) => ({
  ...diary,
  cases: [...diary.cases].map(([id, kind]) => ({ id, kind })),
  orders: [...diary.orders.values()],
  stock: [...diary.stock.values()],
  agreed: [...diary.agreed],
  clicked: [...diary.clicked],
  tenants: TENANTS,
  staff: STAFF,
  refunds: [...gateways.refunds(), ...retailer.refunds()],
  received: [...phones.received(), ...mail.received()],
  shop_journal: retailer.journal(),
  shop_stock: diary.shop_stock.map((product) => ({ ...product, available: retailer.available(product.sku) })),
  cards: slack.messages.flatMap(
    ({ blocks }) => blocks?.find(({ type }) => type === 'actions')?.elements[0].value ?? [],
  ),
});

/** It is stored nowhere, so it is read as finance would. */
const readJournal = async ({ shops }) =>
  (
    await Promise.all(
      Object.values(shops).map((shop) =>
        readAll({ call: (...asked) => shop.send(...asked).then(({ body }) => body) }, '/v1/journal'),
      ),
    )
  ).flat();
