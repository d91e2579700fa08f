import type { Finding } from '../../../policy/finding.ts';
import { countOf } from '../../../policy/words.ts';
import { fault, ok, warning } from '../../connectors/findings.ts';
import { problemCounts } from '../../connectors/stored/records.ts';
import { ownStore } from '../../connectors/stored/stores.ts';
import { knownPlaces, namesake, variableOf } from './locations.ts';
import type { Mirror, TheirLocation } from './platform.ts';

export async function checkLocations(mirror: Mirror, theirs: TheirLocation[]): Promise<Finding[]> {
  const { ours, locations } = await knownPlaces(mirror);
  const variable = variableOf(mirror, 'LOCATIONS');
  const unknown = mirror.locations
    .filter(([, id]) => !theirs.some((location) => location.id === id))
    .map(([our_id, id]) => fault(`The store has no location ${id} to pair with ${our_id}`, `Correct ${variable}`));
  const paired = theirs.map((location) => {
    const our_id = ours.get(location.id) ?? namesake(locations, ours, location)?.id;
    return our_id
      ? ok(`${location.name} (${location.id}) is our location ${our_id}`)
      : warning(
          `${location.name} (${location.id}) will become a new location`,
          `If it is one of ours, add OURS=${location.id} to ${variable}`,
        );
  });
  return [...unknown, ...paired];
}

export async function checkImport(
  { db, tenant_id, domain }: Mirror,
  fixes: { unfinished: string; problems: string },
): Promise<Finding[]> {
  const { synced_to } = (await ownStore(db, tenant_id, domain)) ?? {};
  const problems = (await problemCounts(db, tenant_id)).map(({ kind, count, example }) =>
    warning(`${countOf(count, kind)} could not be used in full, such as ${example}`, fixes.problems),
  );
  return [
    synced_to ? ok(`Read up to ${synced_to.toISOString()}`) : warning('No import has finished', fixes.unfinished),
    ...problems,
  ];
}
