import { Alert, Anchor } from '@mantine/core';
import { Link } from 'wouter';
import type { ApproversView } from '../../../../policy/contracts/setup.ts';
import { useGet } from '../../lib/queries.ts';
import { useSession } from '../../lib/session.ts';

interface Props {
  location_id: string | null;
  roles?: string[];
  /** The request has been made, and its case keeps the policy that it began under. */
  is_asked?: boolean;
}

/** Shows nothing where a colleague could decide this person's request. */
export function NoApprover({ location_id, roles = ['supervisor'], is_asked = false }: Props) {
  const { permissions } = useSession();
  const able = useGet<ApproversView>('/v1/approvers', { location_id: location_id ?? '' }).data?.roles;
  if (!able || able.some((role) => role === 'admin' || roles.includes(role))) return null;
  const setting = (label: string, tab: string) =>
    permissions.includes('administer') ? (
      <Anchor component={Link} href={`/settings/${tab}`} size="sm" underline="always">
        {label}
      </Anchor>
    ) : (
      label
    );
  return (
    <Alert color="red" role="note" title="Nobody can approve this">
      Nobody decides their own request, and no colleague here may decide it. Add a {roles[0]} under{' '}
      {setting('Staff', 'staff')}, or change the limit under {setting('Policy', 'policy')}
      {is_asked && ', then cancel this case and enter it again'}.
    </Alert>
  );
}
