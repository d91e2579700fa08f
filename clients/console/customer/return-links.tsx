import { useReader } from './frame.tsx';

/** Each return has a page of its own. */
export function ReturnLinks({ returns }: { returns: { reference: string; token: string }[] }) {
  const { portal: words } = useReader().words;
  return returns.map(({ reference, token }) => (
    <a
      key={reference}
      className="button secondary"
      href={`/c#${token}`}
      target={window === window.top ? undefined : '_blank'}
      rel="noreferrer"
    >
      {words.follow(reference)}
    </a>
  ));
}
