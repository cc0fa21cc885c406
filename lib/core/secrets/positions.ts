// Where each program takes a secret on its command line.
interface Position {
  programs: string;
  /** What must stand between the program and the secret, matched against the words with a space after each. */
  after: RegExp;
  /** The secret is the rest of a word that starts so. Without it, the secret is a whole word. */
  prefix?: RegExp;
  /** The secret ends at the last of these, and what follows says where it is used. */
  until?: string;
  /** The secret stands between « and ». */
  example: string;
}

const ANYWHERE = /^/;
const MYSQL = "mysql mysql(?:dump|admin|import|check|sh|show|binlog|pump|slap|_upgrade) mariadb(?:-[a-z]{1,12})? mycli";
export const USER_PREFIX = /^["']?[^\s:"']{0,100}:/;

export const POSITIONS: Position[] = [
  {
    programs: `${MYSQL} 7z 7za rar unrar sshpass`,
    after: ANYWHERE,
    prefix: /^-p(?=.)/,
    example: "mysql -u root -p«sun» shop",
  },
  { programs: "sshpass", after: /^-p $/, example: "sshpass -p «sun» ssh -p 22 db" },
  { programs: "redis-cli valkey-cli", after: /(?:^| )(?:-a|auth) $/i, example: "redis-cli -a «sun» ping" },
  {
    programs: "mongo mongosh mongodump mongorestore mongoexport mongoimport cqlsh cypher-shell twine useradd usermod",
    after: /(?:^| )-p $/,
    example: "mongosh -u a -p «sun»",
  },
  {
    programs: "docker podman nerdctl buildah skopeo helm oras az oc cf",
    after: /\blogin (?:.* )?-p $/,
    example: "docker login -u a -p «sun»",
  },
  {
    programs: "sqlcmd bcp osql zip unzip mosquitto_pub mosquitto_sub ipmitool",
    after: /(?:^| )-P $/,
    example: "sqlcmd -U sa -P «sun»",
  },
  {
    programs: "ldapsearch ldapadd ldapmodify ldapdelete",
    after: /(?:^| )-w $/,
    example: "ldapsearch -D cn=a -w «sun»",
  },
  {
    programs: "az security",
    after: /^(?:(?:sql|postgres|mysql) |\S+-keychain ).*(?<![^ ])-p $/,
    example: "az sql server create -u a -p «sun»",
  },
  {
    programs: "sqlplus expdp impdp sqlldr rman",
    after: /^(?:-\w+ )*$/,
    prefix: /^\w{1,60}\//,
    until: "@",
    example: "sqlplus -S scott/«sun»@orcl",
  },
  { programs: "snmp(?:bulk)?(?:walk|get|set)", after: /(?:^| )-[cAX] $/, example: "snmpwalk -v2c -c «sun» nas" },
  { programs: "lftp", after: /(?:^| )-u $/, prefix: /^["']?[\w.@-]{1,100},/, example: "lftp -u a,«sun» nas" },
  { programs: "dotnet", after: /^nuget (?:.* )?(?:-k|-p) $/, example: "dotnet nuget push a.nupkg -k «sun»" },
  { programs: "nmcli", after: /(?:^| )(?:password|\S+\.psk) $/, example: "nmcli dev wifi connect a password «sun»" },
  { programs: "mc", after: /^alias set (?:\S+ ){3}$/, example: "mc alias set s3 http://localhost:9000 a «sun»" },
  {
    programs: "pulumi",
    after: /^config set (?:--secret \S+|\S+ --secret) $/,
    example: "pulumi config set --secret a «sun»",
  },
  { programs: "doppler", after: /^secrets set \w+ $/, example: "doppler secrets set A «sun»" },
  {
    programs: "curl",
    after: /(?:^| )(?:-u|--user) $/,
    prefix: /^(?=[\w-]{12,200}:$)/,
    until: ":",
    example: "curl -u «key_0a1b2c3d4e»: localhost",
  },
  { programs: "ssh-keygen", after: /(?:^| )-[NP] $/, example: "ssh-keygen -N '«open sesame»' -f key" },
  {
    programs: "security",
    after: /^add-\S+-password (?:.* )?-w $/,
    example: "security add-generic-password -s a -w «sun»",
  },
  {
    programs: "curl http https xh etcdctl",
    after: /(?:^| )(?:-[a-zA-Z]*[uUa]|--(?:proxy-)?user|--auth) $/,
    prefix: USER_PREFIX,
    example: "curl -su a:«sun» localhost",
  },
  {
    programs: "curl",
    after: ANYWHERE,
    prefix: /^(?:-u|--user=)["']?[^\s:"']{0,100}:/,
    example: "curl --user=a:«sun» localhost",
  },
  {
    programs: "smbclient",
    after: /(?:^| )-U $/,
    prefix: /^["']?[^\s%"']{1,100}%/,
    example: "smbclient -U a%«sun» //nas/a",
  },
  {
    programs: "openssl",
    after: /(?:^| )-pass(?:in|out|word)? $/,
    prefix: /^["']?pass:/,
    example: "openssl rsa -passin pass:«sun»",
  },
  {
    programs: "openssl",
    after: /^(?:enc|aes\S+) (?:.* )?-[kK] $|^passwd (?:-\w+ )*$|-hmac $/,
    example: "openssl enc -k «sun»",
  },
  {
    programs: "htpasswd",
    after: /^-\w*(?:b\w*n|n\w*b)\w* \S+ $|^-[^n\s]*b[^n\s]* \S+ \S+ $/,
    example: "htpasswd -bc users a «sun»",
  },
  { programs: "mysqladmin", after: / password $/, example: "mysqladmin -u root password «sun»" },
  { programs: "rabbitmqctl", after: /^(?:add_user|change_password) \S+ $/, example: "rabbitmqctl add_user a «sun»" },
  { programs: "net", after: /^user \S+ $/i, example: "net user a «sun» /add" },
  {
    programs: "net",
    after: /^use (?:\S+ )?\S*\\\\\S+ $/i,
    prefix: /^(?!\/)/,
    example: "net use Z: \\\\nas\\a «sun» /user:a",
  },
  { programs: "cmdkey", after: ANYWHERE, prefix: /^\/pass:/i, example: "cmdkey /add:nas /user:a /pass:«sun»" },
  { programs: "vault", after: /^login $/, example: "vault login «sun»" },
  { programs: "gh", after: /^secret set (?:.* )?(?:-b|--body) $/, example: "gh secret set NAME -b «sun»" },
  { programs: "gh", after: /^secret set /, prefix: /^(?:--body=|-b(?=.))/, example: "gh secret set NAME --body=«sun»" },
  {
    programs: "kubectl oc",
    after: /\bsecret /,
    prefix: /^["']?--from-literal=["']?[\w.-]+=/,
    example: "kubectl create secret generic a --from-literal=b=«sun»",
  },
  {
    programs: "kubectl oc",
    after: /\bsecret .*--from-literal $/,
    prefix: /^["']?[\w.-]+=/,
    example: "oc create secret generic a --from-literal 'b=«open sesame»'",
  },
  {
    programs: "fly flyctl supabase doppler infisical",
    after: /^secrets set /,
    prefix: /^["']?\w+=/,
    example: "fly secrets set A=«sun» B=«moon»",
  },
  { programs: "vault", after: /^kv (?:put|patch) /, prefix: /^["']?\w+=/, example: "vault kv put secret/a b=«sun»" },
  {
    programs: "aws az",
    after: /--secret-string $|(?:put-parameter|secret set) (?:.* )?--value $/,
    example: "aws ssm put-parameter --name a --value «sun»",
  },
  {
    programs: "ConvertTo-SecureString",
    after: /^(?:-(?:AsPlainText|Force|String) )*$/i,
    example: "ConvertTo-SecureString '«sun»' -AsPlainText",
  },
];
