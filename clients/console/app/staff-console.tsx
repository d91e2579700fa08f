import { useQuery } from '@tanstack/react-query';
import { Redirect, Route, Switch, useLocation } from 'wouter';
import { SessionContext, sessionQuery } from '../lib/session.ts';
import { useStrayInputGuard } from '../lib/stray-input.ts';
import { SignIn } from '../screens/sign-in/sign-in.tsx';
import { Boundary } from '../ui/boundary.tsx';
import { Empty, Loaded } from '../ui/states.tsx';
import { SCREENS } from './screens.ts';
import { Shell } from './shell.tsx';

/** Whatever the address, someone without a session is asked to sign in, and then finds that page. */
export default function StaffConsole() {
  const [location] = useLocation();
  useStrayInputGuard();
  return (
    <Loaded query={useQuery(sessionQuery)} quiet>
      {(session) => {
        if (!session) return <SignIn />;
        const { role, id } = session.staff;
        const { demo, is_new } = session.tenant;
        const screens = SCREENS.filter(
          ({ roles, only_in_demo }) => (role === 'admin' || roles.includes(role)) && (demo || !only_in_demo),
        );
        // Once a shop is live, its admin starts with the work.
        const is_beginning = demo ? session.demo_tenants.length > 0 : is_new;
        const first =
          screens.find(({ home }) => home === role) ?? screens.find(({ path }) => is_beginning || path !== '/start');
        return (
          <SessionContext key={`${session.tenant.id} ${id}`} value={session}>
            <Shell screens={screens}>
              <Boundary key={location.split('/')[1]}>
                <Switch>
                  {screens.map(({ path, page: Page }) => (
                    <Route key={path} path={`${path}/*?`}>
                      <Page />
                    </Route>
                  ))}
                  <Route path="/">{first && <Redirect to={first.path} replace />}</Route>
                  <Empty title="There is no such page">It may have moved, or be meant for another role.</Empty>
                </Switch>
              </Boundary>
            </Shell>
          </SessionContext>
        );
      }}
    </Loaded>
  );
}
