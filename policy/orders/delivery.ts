/** For a parcel on which no carrier reports. An integrated carrier has done so by then. */
export const UNTRACKED_ARRIVES_AFTER = '2d';

export const isOnItsWay = ({ status }: { status: string }): boolean => status === 'placed' || status === 'shipped';
