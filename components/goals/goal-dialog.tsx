"use client";

import { type ReactNode, useState } from "react";
import { request } from "@/components/api/client";
import { useAction } from "@/components/api/hooks";
import { useRepository } from "@/components/shell/repository-context";
import { FormDialog } from "@/components/ui/dialog";
import { Field, Input, Select } from "@/components/ui/field";
import { GROUP_NAMES, LAYER_GROUPS, type LayerGroup } from "@/lib/layers/groups";

export interface GoalDialogProps {
  /** The group that is chosen when the dialog opens. */
  first: LayerGroup;
  goals: { group: LayerGroup; percent: number }[];
  onClose(): void;
}

export function GoalDialog({ first, goals, onClose }: GoalDialogProps): ReactNode {
  const { api } = useRepository();
  const [group, setGroup] = useState(first);
  const saved = goals.find((goal) => goal.group === group)?.percent;
  // With this name, the server's complaint about the value shows beside the field.
  const name = `changes.goals.${group}`;
  const save = useAction(
    (values: FormData) => {
      const goals: Partial<Record<LayerGroup, number | null>> = {};
      goals[group] = values.get(name) ? Number(values.get(name)) : null;
      return request("PATCH", `${api}/settings`, { body: { changes: { goals }, note: String(values.get("note")) } });
    },
    { showsError: true, onSuccess: onClose },
  );
  return (
    <FormDialog
      title="Set a goal"
      description="It is saved as a new version of the settings. It does not change which files are chosen."
      submitLabel="Save"
      action={save}
      onSubmit={save.mutate}
      onClose={onClose}
    >
      <div className="grid grid-cols-2 gap-3">
        <Field label="Layer">
          <Select value={group} onChange={({ target }) => setGroup(target.value as LayerGroup)}>
            {LAYER_GROUPS.map((each) => (
              <option key={each} value={each}>
                {GROUP_NAMES[each]}
              </option>
            ))}
          </Select>
        </Field>
        <Field key={group} label="Coverage in percent" hint={saved && "Leave it empty to remove the goal."}>
          <Input type="number" step="any" name={name} required={!saved} defaultValue={saved} />
        </Field>
      </div>
      <Field label="Note" hint="Optional. Say why, for whoever reads the history.">
        <Input name="note" maxLength={500} autoComplete="off" />
      </Field>
    </FormDialog>
  );
}
