/** Sorts a kind's activities by where they run. `remote` ones call another system or take long. */
export function sortActivities<All extends object, Remote extends keyof All>(all: All, ...remote: Remote[]) {
  const where = (is_remote: boolean) =>
    Object.fromEntries(Object.entries(all).filter(([name]) => remote.includes(name as Remote) === is_remote));
  return { local: where(false) as Omit<All, Remote>, remote: where(true) as Pick<All, Remote> };
}
