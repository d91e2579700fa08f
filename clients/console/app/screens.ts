import {
  BookOpenText,
  ChartColumn,
  ClipboardCheck,
  ClipboardList,
  ShieldAlert,
  FileUp,
  FolderSearch,
  ListTodo,
  Mail,
  MessagesSquare,
  PackageOpen,
  Rocket,
  Scale,
  ScanBarcode,
  Search,
  Settings,
  Store,
  Truck,
  UserSearch,
} from 'lucide-react';
import { type ComponentType, lazy } from 'react';
import type { Role } from '../../../policy/contracts/staff.ts';
import type { WorkCounts } from '../../../policy/contracts/tasks.ts';

export interface Screen {
  /** The screen also gets every path below this one, and routes those itself. */
  path: string;
  label: string;
  icon: ComponentType<{ size: number }>;
  /** An admin sees everything, so is not listed. */
  roles: Role[];
  /** This role starts here. Any other starts on the first screen that it has. */
  home?: Role;
  only_in_demo?: boolean;
  page: ComponentType;
  /** Their sum is shown beside the label. */
  counts?: (keyof WorkCounts)[];
}

/** In the order of the navigation. */
// oxfmt-ignore
export const SCREENS: Screen[] = [
  { path: '/start', label: 'Getting started', icon: Rocket, roles: [], page: lazy(() => import('../screens/start/index.tsx')) },
  { path: '/queue', label: 'Approvals', icon: ClipboardCheck, roles: ['supervisor', 'specialist', 'purchasing'], page: lazy(() => import('../screens/queue/index.tsx')), counts: ['approvals'] },
  { path: '/safety', label: 'Safety', icon: ShieldAlert, roles: ['supervisor', 'specialist', 'purchasing'], page: lazy(() => import('../screens/safety/index.tsx')), counts: ['safety_reports'] },
  { path: '/till', label: 'Till', icon: ScanBarcode, roles: ['associate', 'supervisor'], page: lazy(() => import('../screens/till/index.tsx')) },
  { path: '/receiving', label: 'Receiving', icon: PackageOpen, roles: ['associate', 'supervisor'], page: lazy(() => import('../screens/receiving/index.tsx')) },
  { path: '/walk-list', label: 'Walk-list', icon: ClipboardList, roles: ['associate', 'supervisor'], page: lazy(() => import('../screens/walk-list/index.tsx')) },
  { path: '/purchasing', label: 'Purchasing', icon: Truck, roles: ['purchasing'], home: 'purchasing', page: lazy(() => import('../screens/purchasing/index.tsx')) },
  { path: '/inbox', label: 'Inbox', icon: MessagesSquare, roles: ['specialist', 'supervisor'], home: 'specialist', page: lazy(() => import('../screens/inbox/index.tsx')), counts: ['handoffs', 'messages'] },
  { path: '/tasks', label: 'To do', icon: ListTodo, roles: ['associate', 'supervisor', 'specialist', 'purchasing'], page: lazy(() => import('../screens/tasks/index.tsx')), counts: ['tasks'] },
  { path: '/cases', label: 'Cases', icon: FolderSearch, roles: ['associate', 'supervisor', 'specialist', 'purchasing'], page: lazy(() => import('../screens/cases/index.tsx')), counts: ['needs_attention'] },
  { path: '/look-up', label: 'Look up', icon: Search, roles: ['associate', 'supervisor', 'specialist', 'purchasing', 'finance'], page: lazy(() => import('../screens/look-up/index.tsx')) },
  { path: '/store', label: 'Store', icon: Store, roles: ['supervisor'], page: lazy(() => import('../screens/store/index.tsx')) },
  { path: '/payments', label: 'Payments', icon: Scale, roles: ['supervisor'], page: lazy(() => import('../screens/payments/index.tsx')), counts: ['payment_differences'] },
  { path: '/finance', label: 'Finance', icon: BookOpenText, roles: ['finance'], home: 'finance', page: lazy(() => import('../screens/finance/index.tsx')) },
  { path: '/reports', label: 'Reports', icon: ChartColumn, roles: ['supervisor', 'finance'], page: lazy(() => import('../screens/reports/index.tsx')) },
  { path: '/customers', label: 'Customers', icon: UserSearch, roles: [], page: lazy(() => import('../screens/customers/index.tsx')) },
  { path: '/import', label: 'Import', icon: FileUp, roles: [], page: lazy(() => import('../screens/import/index.tsx')) },
  { path: '/mailbox', label: 'Demo mailbox', icon: Mail, roles: [], only_in_demo: true, page: lazy(() => import('../screens/mailbox/index.tsx')) },
  { path: '/settings', label: 'Settings', icon: Settings, roles: [], page: lazy(() => import('../screens/settings/index.tsx')) },
];

/** Pages that need no session, and get no navigation. */
export const PUBLIC_PAGES: { path: string; page: ComponentType<object> }[] = [
  { path: '/invitation', page: lazy(() => import('../screens/sign-in/invitation.tsx')) },
  { path: '/demo', page: lazy(() => import('../screens/sign-in/demo-link.tsx')) },
];
