-- AlterTable
ALTER TABLE "RepositoryLayout" ADD COLUMN "revision" TEXT NOT NULL DEFAULT gen_random_uuid()::text;
ALTER TABLE "RepositoryLayout" ALTER COLUMN "revision" DROP DEFAULT;

-- AlterTable
ALTER TABLE "PullRequestDigest" ADD COLUMN "measuredFiles" JSONB NOT NULL DEFAULT '[]',
ADD COLUMN "faultsCaught" INTEGER NOT NULL DEFAULT 0,
ADD COLUMN "faultsPossible" INTEGER NOT NULL DEFAULT 0;

-- CreateTable
CREATE TABLE "ModuleChange" (
    "repositoryId" TEXT NOT NULL,
    "module" TEXT NOT NULL,
    "layer" TEXT NOT NULL,
    "position" BIGINT NOT NULL,
    "files" INTEGER NOT NULL,
    "executableLines" INTEGER NOT NULL,
    "coveredLines" INTEGER NOT NULL,

    CONSTRAINT "ModuleChange_pkey" PRIMARY KEY ("repositoryId","module","layer","position")
);

-- AddForeignKey
ALTER TABLE "ModuleChange" ADD CONSTRAINT "ModuleChange_repositoryId_fkey" FOREIGN KEY ("repositoryId") REFERENCES "Repository"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- The totals of the history that is stored already.
WITH depth AS (
    SELECT "repositoryId",
        greatest(1, max(cardinality(array_remove(array_remove(string_to_array(pattern, '/'), ''), '**')))) AS folders
    FROM "RepositoryLayout", unnest(modules) pattern GROUP BY 1
), difference AS (
    SELECT "repositoryId", layer, position,
        array_to_string((string_to_array(path, '/'))[1:least(coalesce(folders, 2), cardinality(string_to_array(path, '/')) - 1)], '/') AS module,
        ("executableLines" > 0)::int - (lag("executableLines", 1, 0) OVER file > 0)::int AS files,
        "executableLines" - lag("executableLines", 1, 0) OVER file AS executable,
        "coveredLines" - lag("coveredLines", 1, 0) OVER file AS covered
    FROM "CoverageChange" JOIN "ReportedPath" ON id = "pathId" LEFT JOIN depth USING ("repositoryId")
    WINDOW file AS (PARTITION BY "pathId" ORDER BY position)
)
INSERT INTO "ModuleChange" ("repositoryId", module, layer, position, files, "executableLines", "coveredLines")
SELECT "repositoryId", module, layer, position,
    sum(sum(files)) OVER earlier, sum(sum(executable)) OVER earlier, sum(sum(covered)) OVER earlier
FROM difference GROUP BY "repositoryId", module, layer, position
WINDOW earlier AS (PARTITION BY "repositoryId", module, layer ORDER BY position);
