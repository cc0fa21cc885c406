export const FIXTURES = "test/formats/fixtures";
export const FIXTURE_SETTINGS = {
  SAYSO_SECRET: "the secret of the format fixtures",
  SAYSO_PUBLIC_URL: "http://localhost:4100",
};
