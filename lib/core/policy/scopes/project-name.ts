/** "The project default" would read as a setting. */
export function describeProject(project: string): string {
  return project === "default" ? "the default project" : `the project ${project}`;
}
