// The coding agents' tools that only search, plan, keep notes or talk to the person or to a subagent. What a subagent
// does is judged call by call.
import { COPILOT_SESSION } from "@/lib/contract/coding-agents";
import type { Action } from "@/lib/contract/request";
import { wordSet } from "@/lib/core/actions/word-set";

/** Many clients have these, each in its own spelling, so they are in lower case without underscores. */
const COMMON_TOOLS = wordSet(`
  websearch googlewebsearch toolsearch todowrite todoread writetodos updatetodo updateplan reportintent think task agent
  taskcreate taskupdate tasklist taskget taskoutput taskstop bashoutput killshell killbash readbash listbash stopbash
  updatetopic invokeagent spawnagent activateskill messageuser schedulewakeup
  enterplanmode askuserquestion askuser skill listmcpresources listmcpresourcestool readmcpresource readmcpresourcetool`);

const CLAUDE_CODE = `
  ReportFindings EnterWorktree RefreshMcpTools WaitForMcpServers ReadMcpResourceDirTool ListAgents CronList
  ReadNotifications TeamCreate StructuredOutput MCPSearch AgentOutputTool`;
/** A hook gets some of these with their namespace in front, and nothing in between. */
const CODEX = `
  wait_agent close_agent resume_agent list_agent_models create_goal get_goal update_goal request_user_input
  get_context_remaining list_mcp_resource_templates
  multi_agent_v1spawn_agent multi_agent_v1wait_agent multi_agent_v1close_agent multi_agent_v1resume_agent
  multi_agent_v1send_input collaborationspawn_agent collaborationwait_agent collaborationlist_agents
  collaborationinterrupt_agent collaborationsend_message collaborationfollowup_task`;
const GEMINI = `
  complete_task tracker_create_task tracker_update_task tracker_get_task tracker_list_tasks tracker_add_dependency
  tracker_visualize get_internal_docs list_background_processes read_background_output
  codebase_investigator cli_help`;
const COPILOT = `
  session_store_sql write_agent read_agent list_agents task_complete fetch_copilot_cli_documentation read_powershell
  list_powershell stop_powershell`;

const CURSOR = "AskQuestion CreatePlan";
const OPENCODE = "question codesearch";

const EXACT_NAMES = wordSet([CLAUDE_CODE, CODEX, GEMINI, COPILOT, CURSOR, OPENCODE].join(" "));

/** A `recipient` is always on the agent's own team. A name in `to` may be a session on another machine. */
function isToTeammate({ to, recipient, type }: Action["input"]): boolean {
  if (to !== undefined) return to === "team-lead";
  return typeof recipient === "string" && typeof type === "string" && /^(?:message|shutdown_\w+)$/.test(type);
}

/** No server's tool is one of these. Copilot CLI calls those `server-tool`, so a hyphen is never dropped. */
export function isBookkeeping({ tool, server, input }: Action): boolean {
  if (server !== undefined) return server === COPILOT_SESSION && tool === "sql";
  const namesFile = typeof input.uri === "string" && input.uri.startsWith("file:");
  if (input.isolation === "remote" || namesFile) return false;
  if (tool === "SendMessage") return isToTeammate(input);
  if (tool === "ExitWorktree") return input.action === "keep";
  return EXACT_NAMES.has(tool) || COMMON_TOOLS.has(tool.toLowerCase().replaceAll("_", ""));
}
