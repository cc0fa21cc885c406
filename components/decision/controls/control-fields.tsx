// The fields of an answer that is made of other values. They hold one another, so they share a file.
import { Plus, X } from "lucide-react";
import { useId, useRef, useState, type ReactNode } from "react";
import { flushSync } from "react-dom";
import { AgentText } from "@/components/decision/agent-text";
import { Button } from "@/components/ui/button";
import { cn } from "@/components/ui/cn";
import { plural } from "@/components/ui/format";
import type { Control, Member } from "@/lib/contract/question";
import { ANY_KEY, BLANK, BLANK_ROW, type Entry, hasParts, isBlank, partOf, type Row, rowsOf, withPart } from "./entry";
import { hintOf } from "./hints";
import { Dropdown, MenuField } from "./menu-field";
import { countedMembers, countedRows, isFixed, readPart } from "./read-entry";
import { type ControlProps, TypedField } from "./typed-field";

/** In a longer list, the rows that came right and were not touched fold away. */
const UNFOLDED_ROWS = 10;
const EMPTY_TEXT: Entry = { chosen: [], text: '""' };
const FIELD = "input, textarea, select";

interface PartProps extends Omit<ControlProps, "aria"> {
  control: Control & Partial<Member>;
  label: string;
  /** A row's number or place already says what it is. */
  hidesLabel?: boolean;
}

/** One part under its name, with its own fault beside it. */
function Part({ label, hidesLabel, ...props }: PartProps): ReactNode {
  const { control, entry, showsFaults } = props;
  const id = useId();
  const reading = showsFaults ? readPart(control, entry) : undefined;
  const fault = reading && "fault" in reading && !reading.path ? reading.fault : undefined;
  const hint = [(control.optional ?? control.nullable) && "Optional", hintOf(control)].filter(Boolean).join(" · ");
  const isGroup = (hasParts(control) && control.type !== "union") || control.multiple;
  const aria = {
    id,
    "aria-label": label,
    "aria-invalid": fault ? true : undefined,
    "aria-describedby": fault && `${id}-fault`,
  };
  return (
    <div
      role={isGroup ? "group" : undefined}
      aria-label={isGroup ? label : undefined}
      className="min-w-0 flex-1 space-y-1"
    >
      {!hidesLabel && (
        <div className="wrap-anywhere">
          <label htmlFor={isGroup ? undefined : id} className="mr-2 text-sm font-medium">
            <AgentText>{label}</AgentText>
          </label>
          <span className="text-xs text-faint">{hint}</span>
          {control.description && (
            <p className="text-xs text-muted">
              <AgentText>{control.description}</AgentText>
            </p>
          )}
        </div>
      )}
      <div className={cn(isGroup && control.members && !hidesLabel && "border-l-2 pl-3")}>
        <ControlFields {...props} aria={aria} />
      </div>
      {fault && (
        <p id={`${id}-fault`} className="text-sm wrap-anywhere text-danger">
          This {fault}.
          {control.type === "text" &&
            isBlank(entry) &&
            "value" in readPart(control, EMPTY_TEXT) &&
            ' For empty text, type "".'}
        </p>
      )}
    </div>
  );
}

function Rows({ control, entry, onChange, aria, showsFaults, startsWithOne }: ControlProps): ReactNode {
  const { type, key = ANY_KEY, item = ANY_KEY, members = [], min = 0, max = Infinity } = control;
  const [isUnfolded, setUnfolded] = useState(false);
  const list = useRef<HTMLDivElement>(null);
  const isKeyed = type === "object" || type === "map";
  const rows = rowsOf(startsWithOne && !entry.rows ? { ...entry, rows: [BLANK_ROW] } : entry, control);
  const counted = countedRows(control, entry);
  const isFolded = ({ key: name, value }: Row): boolean =>
    !isUnfolded && rows.length > UNFOLDED_ROWS && value.kept !== undefined && (!isKeyed || name.kept !== undefined);
  const folded = rows.filter(isFolded).length;
  const setRows = (changed: Row[]): void => onChange({ ...entry, kept: undefined, rows: changed });
  // The focus must stay in the form, or what is typed next would count as shortcuts.
  function add(): void {
    flushSync(() => setRows([...rows, BLANK_ROW]));
    [...(list.current?.querySelectorAll(":scope > [role=group]") ?? [])]
      .at(-1)
      ?.querySelector<HTMLElement>(FIELD)
      ?.focus();
  }
  function remove(at: number): void {
    flushSync(() => setRows(rows.toSpliced(at, 1)));
    list.current?.querySelector<HTMLElement>(":scope > div:last-child > button")?.focus();
  }

  return (
    <div ref={list} className="space-y-2">
      {rows.map((row, at) => {
        if (isFolded(row)) return null;
        const part = (side: keyof Row): Omit<PartProps, "control" | "label"> => ({
          entry: row[side],
          onChange: (changed) => setRows(rows.with(at, { ...row, [side]: changed })),
          showsFaults: showsFaults && counted.has(at),
          hidesLabel: true,
        });
        const name = `Row ${at + 1}`;
        const removal = (members.length > 0 || rows.length > min) && (
          <Button variant="ghost" size="icon" aria-label={`Remove row ${at + 1}`} onClick={() => remove(at)}>
            <X />
          </Button>
        );
        const keyField = isKeyed && <Part {...part("key")} control={key} placeholder="Key" label={`Key ${at + 1}`} />;
        const valueField = (
          <Part
            {...part("value")}
            control={item}
            placeholder={isKeyed ? "Value" : undefined}
            label={isKeyed ? `Value ${at + 1}` : name}
          />
        );
        return hasParts(item) ? (
          <div
            key={at}
            role="group"
            aria-label={isKeyed || item.type === "union" ? name : undefined}
            className="space-y-2 rounded-lg border px-3 pt-1.5 pb-3"
          >
            <div className="flex min-h-7 items-center justify-between">
              <span className="text-xs font-medium text-muted">{name}</span>
              <span className="-mr-2 flex">{removal}</span>
            </div>
            {keyField}
            {valueField}
          </div>
        ) : (
          <div key={at} role="group" className="flex items-start gap-2">
            {keyField}
            {valueField}
            {removal}
          </div>
        );
      })}
      <div className="flex flex-wrap gap-2">
        {rows.length + members.length < max && (
          <Button size="sm" aria-label={`Add a ${isKeyed ? "key" : "row"} to ${aria["aria-label"]}`} onClick={add}>
            <Plus /> Add a {isKeyed ? "key" : "row"}
          </Button>
        )}
        {folded > 0 && (
          <Button variant="ghost" size="sm" onClick={() => setUnfolded(true)}>
            Show {plural(folded, "row")} with no fault
          </Button>
        )}
      </div>
    </div>
  );
}

/** What is optional stays out of the way until it is wanted, or holds something. */
function Members(props: ControlProps): ReactNode {
  const { control, entry, onChange, showsFaults } = props;
  const { members = [], item } = control;
  const [isUnfolded, setUnfolded] = useState(members.every(({ optional }) => optional));
  const fields = useRef<HTMLDivElement>(null);
  const counted = countedMembers(control, entry);
  const isShown = (member: Member): boolean => isUnfolded || !member.optional || entry.parts?.has(member.name) === true;
  const folded = members.filter((member) => !isShown(member));
  const invitesRows = item !== undefined && (item.type !== "json" || control.type === "tuple");
  function unfold(): void {
    const before = new Set(fields.current?.querySelectorAll(FIELD));
    flushSync(() => setUnfolded(true));
    [...(fields.current?.querySelectorAll<HTMLElement>(FIELD) ?? [])].find((field) => !before.has(field))?.focus();
  }
  return (
    <div ref={fields} className="space-y-3">
      {members
        .filter((member) => isShown(member) && !isFixed(member))
        .map((member) => (
          <Part
            key={member.name}
            label={member.title}
            control={member}
            entry={partOf(entry, member.name)}
            onChange={(part) => onChange(withPart(entry, member.name, part))}
            showsFaults={showsFaults && counted.includes(member) && !(control.nullable && isBlank(entry))}
          />
        ))}
      {(invitesRows || Boolean(entry.rows?.length)) && <Rows {...props} />}
      {folded.length > 0 && (
        <Button variant="ghost" size="sm" className="-ml-2" onClick={unfold}>
          <Plus /> {plural(folded.length, "optional field")}
        </Button>
      )}
    </div>
  );
}

/** What was entered for one kind is still there after a look at another. */
function Kinds({ control: { branches = [] }, entry, onChange, aria, showsFaults }: ControlProps): ReactNode {
  const [position] = entry.chosen;
  const branch = branches[position ?? -1];
  const name = String(position);
  const choose = (chosen: number | undefined): Entry =>
    chosen === undefined ? BLANK : { ...entry, kept: undefined, chosen: [chosen] };
  return (
    <div className="space-y-2">
      <Dropdown
        aria={{ ...(!branch && aria), id: aria.id, "aria-label": `Kind of ${aria["aria-label"]}` }}
        options={branches.map(({ title, description }) => ({ label: title, description }))}
        position={position}
        placeholder="Which kind?"
        onChoose={(chosen) => onChange(choose(chosen))}
      />
      {branch && !isFixed(branch) && (
        <ControlFields
          key={position}
          control={branch}
          entry={partOf(entry, name)}
          onChange={(part) => onChange(withPart(entry, name, part))}
          aria={{ ...aria, id: undefined }}
          showsFaults={showsFaults}
        />
      )}
    </div>
  );
}

export function ControlFields(props: ControlProps): ReactNode {
  const { control } = props;
  if (control.options) return <MenuField {...props} />;
  if (!hasParts(control)) return <TypedField {...props} />;
  if (control.branches) return <Kinds {...props} />;
  return control.members ? <Members {...props} startsWithOne={undefined} /> : <Rows {...props} />;
}
