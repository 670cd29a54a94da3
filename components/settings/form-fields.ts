import { z } from "zod";
import { SETTING_FIELDS, type SettingField, SettingsChanges, settingsFrom, valueAt } from "@/lib/settings/fields";
import { asSentence, inPlainWords } from "@/lib/settings/problems";
import { DEFAULT_SETTINGS } from "@/lib/settings/settings";

/** The part of a JSON Schema that is needed to choose a control. */
export interface Shape {
  type?: string;
  enum?: string[];
  items?: Shape;
  properties?: Record<string, Shape>;
  anyOf?: Shape[];
  default?: unknown;
  description?: string;
  minimum?: number;
  maximum?: number;
}

export interface FormField extends SettingField {
  group: string;
  label: string;
  /** The label with its group's label in front, for lists that mix groups. */
  fullLabel: string;
  unit?: string;
  description: string;
  shape: Shape;
  nullable: boolean;
  fallback: unknown;
}

const SPELLINGS: Record<string, string> = {
  ci: "CI",
  github: "GitHub",
  mvvm: "MVVM",
  s3: "S3",
  ui: "UI",
  usd: "USD",
  url: "URL",
};
const UNITS: Record<string, string> = { Minutes: "minutes", Hours: "hours", Days: "days", Percent: "%", Usd: "USD" };

/** Turns "ciStart" into "CI start". */
export function labelOf(name: string): string {
  const words = name.split(/[._]|(?=[A-Z])/).map((word) => SPELLINGS[word.toLowerCase()] ?? word.toLowerCase());
  return words.join(" ").replace(/^./, (first) => first.toUpperCase());
}

function formField(field: SettingField): FormField {
  const [group = "", ...rest] = field.key.split(".");
  const whole = z.toJSONSchema(field.schema, { io: "input", unrepresentable: "any" }) as Shape;
  const nullable = field.schema.safeParse(null).success;
  // A nullable value is described as a choice of two schemas, or of two types.
  const shape = whole.anyOf?.[0] ?? { ...whole, type: [whole.type].flat()[0] };
  const name = rest.join(".") || group;
  const unit = Object.keys(UNITS).find((suffix) => name.endsWith(suffix));
  // The field shows the unit, so the label leaves it out when it still makes sense without it.
  const label = labelOf(name.replace(/(?<=every|limit)(Minutes|Hours|Days)$|(Percent|Usd)$/i, ""));
  return {
    ...field,
    group,
    label,
    fullLabel: `${labelOf(group)} › ${label}`,
    unit: unit && UNITS[unit],
    description: whole.description?.replace(/`(.*?)`/g, "“$1”") ?? "",
    shape,
    nullable,
    fallback: valueAt(DEFAULT_SETTINGS, field.key),
  };
}

export const FORM_FIELDS: FormField[] = SETTING_FIELDS.map(formField);

export function fieldNamed(key: string): FormField {
  const field = FORM_FIELDS.find((candidate) => candidate.key === key);
  if (!field) throw new Error(`There is no setting ${key}.`);
  return field;
}

/** These settings affect the ranking, so they are edited beside it. */
export function isSelectorField({ group }: FormField): boolean {
  return group === "selector" || group === "layers";
}

/** Turns what the user typed into a value, ignoring blank lines and surrounding spaces. */
export function cleaned({ shape, nullable }: FormField, typed: unknown): unknown {
  if (typeof typed === "string") return nullable && typed.trim() === "" ? null : typed.trim();
  if (!Array.isArray(typed)) return typed;
  if (shape.items?.type === "string") return typed.map((line: string) => line.trim()).filter(Boolean);
  return typed.map((row: object) =>
    Object.fromEntries(
      Object.entries(row).map(([name, cell]) => [name, typeof cell === "string" ? cell.trim() : cell]),
    ),
  );
}

export function problemWith({ key }: FormField, value: unknown): string | undefined {
  const issue = SettingsChanges.safeParse(settingsFrom([[key, value]]), { error: inPlainWords }).error?.issues[0];
  if (!issue) return;
  const [row, name] = issue.path.slice(key.split(".").length);
  const place =
    typeof row === "number" ? `Row ${row + 1}${name ? `, ${labelOf(String(name)).toLowerCase()}` : ""}: ` : "";
  return asSentence(`${place}${issue.message}`);
}

export function describeValue(value: unknown): string {
  if (value === null || value === undefined || value === "") return "not set";
  if (typeof value === "boolean") return value ? "on" : "off";
  if (Array.isArray(value)) return value.length === 0 ? "none" : value.map(describeValue).join(", ");
  return typeof value === "object" ? Object.values(value).map(describeValue).join(" ") : String(value);
}
