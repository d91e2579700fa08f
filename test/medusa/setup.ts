import startServers from '../support/servers.ts';
import { startMedusa } from './server.ts';
import { driveMedusa } from './shop.ts';

export default async function setup(project) {
  const provided = {};
  const stopServers = await startServers({ provide: (name, value) => project.provide(name, (provided[name] = value)) });
  const { stop, ...medusa } = await startMedusa(provided.postgres_url).catch(async (error) => {
    await stopServers();
    throw error;
  });
  project.provide('medusa', medusa);
  // Its regions are made once, before any test could race to.
  await driveMedusa(medusa);
  return () => stop().finally(stopServers);
}
