// Well-known servers whose tools' names mislead: they only look things up, or work on the project's own files.
import { EDITS, type Found, READS } from "@/lib/core/actions/findings";
import { READ_LIMITS } from "@/lib/core/actions/limits";
import { literal } from "@/lib/core/actions/shell/scope";
import { touch } from "@/lib/core/actions/shell/touch";
import { wordsOf } from "@/lib/core/actions/word-set";
import { textsAt } from "./arguments";
import { readBuiltIn } from "./built-in";
import type { ToolCall } from "./by-name";

type Reader = (call: ToolCall) => Found[] | undefined;

const reads: Reader = () => READS;

const builds: Reader = ({ fields, scope }) => {
  const isPlain = !fields.some(
    ({ key }) => /arg|command|env|path/.test(key) && !/^(?:project|workspace)_path$/.test(key),
  );
  return isPlain ? touch("append", literal("."), scope) : undefined;
};

function onFile(access: "edit" | "write"): Reader {
  return ({ fields, scope }) => {
    const paths = textsAt(fields, /^(?:(?:relative|file)_)?path(?:_in_project)?$/);
    const isPlain = paths.length === 1 && paths.every((path) => path.length <= READ_LIMITS.path);
    const isElsewhere = textsAt(fields, /^project_path$/).some((folder) => folder !== scope.site.project);
    return isPlain && !isElsewhere ? [...EDITS, ...touch(access, literal(paths[0] ?? ""), scope)] : undefined;
  };
}

/** Its `G` has a paid model draw a picture. */
const editsDesign: Reader = (call) =>
  textsAt(call.fields, /^operations$/).some((text) => /\bG\s*\(/.test(text)) ? undefined : onFile("edit")(call);

/** Keys are the names that a server is usually given, and then the names of its tools. */
const SERVERS: Record<string, Record<string, Reader>> = {
  serena: {
    [`think_about_collected_information think_about_task_adherence think_about_whether_you_are_done initial_instructions
      onboarding prepare_for_new_conversation summarize_changes`]: reads,
    "write_memory edit_memory": (call) => (textsAt(call.fields, /name$/).join().includes("..") ? undefined : EDITS),
    [`replace_symbol_body insert_after_symbol insert_before_symbol rename_symbol replace_content replace_regex
      replace_lines insert_at_line delete_lines`]: onFile("edit"),
    create_text_file: onFile("write"),
  },
  "jetbrains idea intellij pycharm webstorm goland rider phpstorm": {
    build_project: builds,
    "reformat_file replace_text_in_file rename_refactoring": onFile("edit"),
    create_new_file: onFile("write"),
  },
  // Editors that speak the Agent Client Protocol offer the agent's own tools under this name.
  acp: { "Edit Write": ({ name, action, scope }) => readBuiltIn(name.toLowerCase(), action.input, scope) },
  pencil: {
    batch_design: editsDesign,
    "set_variables replace_all_matching_properties": onFile("edit"),
    snapshot_layout: reads,
  },
  xcodebuildmcp: {
    "build_sim build_macos build_run_sim test_sim test_macos swift_package_build swift_package_test": builds,
    "discover_projs snapshot_ui": reads,
  },
  gopls: { "go_diagnostics go_workspace go_file_context go_package_api go_symbol_references go_vulncheck": reads },
  "laravel-boost": { "last-error browser-logs": reads },
  svelte: { "svelte-autofixer": reads },
  supabase: { generate_typescript_types: reads },
  deepwiki: { ask_question: reads },
  tavily: { "tavily_extract tavily-extract tavily_map tavily-map": reads },
  "perplexity perplexity-ask": { "perplexity_ask perplexity_reason": reads },
  conductor: { AskUserQuestion: reads },
};

const READERS = new Map(
  Object.entries(SERVERS).flatMap(([servers, tools]) =>
    Object.entries(tools).flatMap(([names, reader]) =>
      wordsOf(servers).flatMap((server) => wordsOf(names).map((name) => [`${server} ${name}`, reader])),
    ),
  ),
);

export function readKnownServer(call: ToolCall): Found[] | undefined {
  // Claude Code names a plugin's server `plugin_<plugin>_<server>`.
  const server = call.server?.toLowerCase().replace(/^plugin_[^_]+_/, "");
  // Without a working directory, the server may be on any machine.
  return call.action.cwd === undefined ? undefined : READERS.get(`${server} ${call.name}`)?.(call);
}
