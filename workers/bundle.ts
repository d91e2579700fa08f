import { rename, writeFile } from 'node:fs/promises';
import { bundleWorkflowCode, DefaultLogger } from '@temporalio/worker';
import { packagePath } from '../activities/files/package-root.ts';

/** The one bundle that production, the tests and replay all run. */
export const BUNDLE_PATH = packagePath('dist/workflow-bundle.js');

export async function buildBundle(): Promise<void> {
  const workflows = packagePath('dist/workflows/index.js');
  const interceptors = ['pass-headers', 'parking', 'lane'].map((name) =>
    packagePath(`dist/workflows/shared/${name}.js`),
  );
  const { code } = await bundleWorkflowCode({
    workflowsPath: workflows,
    workflowInterceptorModules: interceptors,
    // Otherwise every run loads them anew, which costs more than a short run's own work.
    preloadModules: [workflows, ...interceptors],
    logger: new DefaultLogger('WARN'),
  });
  // A worker that starts meanwhile must not read half a file.
  const draft = `${BUNDLE_PATH}.${process.pid}`;
  await writeFile(draft, code);
  await rename(draft, BUNDLE_PATH);
}
