import { join } from 'node:path';
import { makegood } from '../../support/processes.ts';
import { alternate, figure, ratio, timed } from '../rounds.ts';
import { cpuMs } from '../usage.ts';

export async function startUp(rig, { long_rounds }) {
  const { env } = await rig.openSite();
  const untilReady = (command: string, settings: object) => async () => {
    const running = rig.start([command], settings);
    const ms = await timed(() => running.ready);
    await running.stop();
    return ms;
  };
  const demo = untilReady('start', { MAKEGOOD_DATA_DIR: join(rig.folder, 'demo') });

  const first_ms = await demo();
  const [api_ms, worker_ms, demo_ms] = await alternate(long_rounds, [
    untilReady('api', env),
    untilReady('worker', env),
    demo,
  ]);
  // The help for one command loads the product, as the list of commands must not.
  const cpuOf = (args: string[]) => async () => {
    const before = cpuMs().node;
    await makegood(args);
    return cpuMs().node - before;
  };
  const [help_ms, loaded_ms] = await alternate(5, [cpuOf(['--help']), cpuOf(['import', '--help'])]);
  return [
    ratio('help_cpu_ratio', help_ms, loaded_ms, { at_most: 0.2 }),
    figure('help_cpu', 'ms', help_ms),
    figure('api_start', 'ms', api_ms),
    figure('worker_start', 'ms', worker_ms),
    figure('demo_start', 'ms', demo_ms),
    figure('demo_first_start', 'ms', [first_ms]),
  ];
}
