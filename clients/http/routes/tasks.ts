import { z } from 'zod';
import { completeTask, taskQueue } from '../../../activities/services/cases/tasks.ts';
import { pageOf } from '../../../policy/contracts/common.ts';
import { taskCompletion, taskFilter, taskView } from '../../../policy/contracts/tasks.ts';
import type { Api, HttpServices } from '../api.ts';
import { routesOf } from '../routing.ts';

export function taskRoutes(api: Api, services: HttpServices): void {
  const routes = routesOf(api, services, 'Tasks');
  routes.get('/v1/tasks', 'read_cases', 'What there is to do for your role and locations, oldest first', {
    query: taskFilter,
    returns: pageOf(taskView),
    handle: ({ staff, query }) => taskQueue(services, staff, query),
  });

  routes.post(
    '/v1/tasks/:id/done',
    'send_events',
    'Take a task off the list, with or without an answer to the customer',
    {
      body: taskCompletion,
      returns: z.object({ case_id: z.string() }),
      handle: async ({ staff, params, body }) => ({ case_id: await completeTask(services, staff, params.id, body) }),
    },
  );
}
