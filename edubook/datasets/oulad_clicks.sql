-- Totals of the click log up to the cutoff. All sums are of integers, so that no result depends
-- on the order in which threads finish. `sites` gives each site its course and that course's today.

CREATE TEMP VIEW seen AS
SELECT course, id_student, id_site, date, today - date AS age, sum_click
FROM clicks JOIN sites USING (id_site)
WHERE date <= today;

-- Weeks are counted back from today, so the latest one is always whole.
CREATE TEMP VIEW weeks AS
SELECT
    course, id_student, age // 7 AS week,
    sum(clicks)::BIGINT AS clicks,
    count(*) AS days,
    min(date) AS first_day,
    max(date) AS last_day,
    max(clicks) AS busiest_day,
    coalesce(sum(clicks) FILTER (date < 0), 0)::BIGINT AS early_clicks,
    sum(clicks * age)::BIGINT AS click_ages,
    max(gap) AS longest_gap,
    sum(gap * gap)::BIGINT AS squared_gaps
FROM (
    SELECT *, date - lag(date) OVER (PARTITION BY course, id_student ORDER BY date) AS gap
    FROM (SELECT course, id_student, date, age, sum(sum_click)::BIGINT AS clicks FROM seen GROUP BY ALL)
)
GROUP BY ALL;

CREATE TEMP VIEW by_enrolment AS
SELECT
    enrolment,
    sum(clicks) AS clicks,
    sum(days) AS active_days,
    min(first_day) AS first_day,
    max(last_day) AS last_day,
    max(busiest_day) AS busiest_day_clicks,
    sum(early_clicks) AS clicks_before_course,
    sum(clicks) FILTER (week < 1) AS clicks_last_7,
    sum(clicks) FILTER (week < 2) AS clicks_last_14,
    sum(clicks) FILTER (week < 4) AS clicks_last_28,
    sum(days) FILTER (week < 1) AS active_days_last_7,
    sum(days) FILTER (week < 2) AS active_days_last_14,
    sum(days) FILTER (week < 4) AS active_days_last_28,
    count(*) AS active_weeks,
    sum(clicks * clicks) AS squared_weeks,
    sum(click_ages) AS click_ages,
    max(longest_gap) AS longest_gap,
    sum(squared_gaps) AS squared_gaps
FROM weeks JOIN enrolments USING (course, id_student)
GROUP BY enrolment;

CREATE TEMP TABLE visits AS
SELECT
    id_student, id_site,
    min(date) AS first_day,
    sum(sum_click)::INTEGER AS clicks,
    sum(if(date < 0, sum_click, 0))::INTEGER AS early_clicks
FROM seen
GROUP BY ALL;

-- A site is open once anyone has visited it, and core once half of the course's visitors have.
CREATE TEMP TABLE open_sites AS
SELECT id_site, course, activity, visitors, usual_first_day,
    2 * visitors >= students AS is_core, 10 * visitors < students AS is_rare
FROM (
    SELECT id_site, count(*) AS visitors, floor(avg(first_day))::INTEGER AS usual_first_day
    FROM visits GROUP BY id_site
)
JOIN sites USING (id_site)
JOIN (
    SELECT course, count(DISTINCT id_student) AS students
    FROM visits JOIN sites USING (id_site) GROUP BY course
) USING (course);

CREATE TEMP VIEW by_course AS
SELECT course, count(*) AS sites, count_if(is_core) AS core_sites, sum(visitors) AS visitors
FROM open_sites
GROUP BY course;

CREATE TEMP VIEW by_activity AS
SELECT enrolment, totals.* EXCLUDE (course, id_student)
FROM (
    SELECT
        course, id_student, activity,
        sum(clicks) AS clicks,
        sum(early_clicks) AS early_clicks,
        count(*) AS sites,
        count_if(is_core) AS core_sites,
        count_if(is_rare) AS rare_sites,
        sum(visitors) AS visitors,
        sum(usual_first_day - first_day) AS days_ahead
    FROM visits JOIN open_sites USING (id_site)
    GROUP BY ALL
) AS totals
JOIN enrolments USING (course, id_student);
