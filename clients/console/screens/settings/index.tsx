import { useLocation, useRoute } from 'wouter';
import { Page } from '../../ui/page.tsx';
import { Tabbed } from '../../ui/tabbed.tsx';
import { Connectors } from './connectors.tsx';
import { Locations } from './locations.tsx';
import { PolicyForm } from './policy.tsx';
import { Rules } from './rules.tsx';
import { Shop } from './shop.tsx';
import { StaffAndKeys } from './staff.tsx';
import { Suppliers } from './suppliers.tsx';
import { Versions } from './versions.tsx';
import { Webhooks } from './webhooks.tsx';

export default function Settings() {
  const [, navigate] = useLocation();
  const tab = useRoute('/settings/:tab')[1]?.tab ?? 'policy';
  return (
    <Page title="Settings">
      <Tabbed
        value={tab}
        onChange={(next) => navigate(`/settings/${next}`)}
        tabs={{
          shop: ['Shop', <Shop />],
          locations: ['Locations', <Locations />],
          suppliers: ['Suppliers', <Suppliers />],
          policy: ['Policy', <PolicyForm />],
          rules: ['Rules', <Rules />],
          versions: ['Versions', <Versions />],
          staff: ['Staff and keys', <StaffAndKeys />],
          connectors: ['Connectors', <Connectors />],
          webhooks: ['Webhooks', <Webhooks />],
        }}
      />
    </Page>
  );
}
